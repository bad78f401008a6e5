// The Conv, ConvTranspose, MatMul and Gemm layers of an ONNX model, each labelled with its node's
// name or else its output's. The weights' values are not read. This header shows no ONNX.
//
// A symbolic dimension of the model's inputs makes dynamic loops of whatever follows from it. A
// layer that no Problem describes, or whose shapes are unknown or wrong, is skipped with the cause.
#pragma once

#include "core/formats/text/Reading.h"

#include <filesystem>

namespace tilecheck {

/// The run-time sizes of a symbolic first dimension, unless the options give one, and of the rest.
inline constexpr int64_t symbolicBatchSize = 2;
inline constexpr int64_t otherSymbolicSize = 128;

/// Throws InputError if `bytes` is no model.
Reading readOnnx(std::string_view bytes, std::string_view fileName,
                 const ReadOptions &options = {});
/// The file may have up to 2 GiB, which is the format's own limit.
Reading readOnnxFile(const std::filesystem::path &path, const ReadOptions &options = {});

} // namespace tilecheck
