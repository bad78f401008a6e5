// Between the oracle's tensors and a device's bytes.
#pragma once

#include "core/kernel/Device.h"
#include "oracle/Oracle.h"

namespace tilecheck {

/// The results borrow the arguments.
std::vector<std::span<const std::byte>> bytesOf(const std::vector<Tensor> &tensors);
std::vector<LazyInput> lazyInputsOf(const Problem &problem, const SampledTrial &trial);

/// The elements that the pieces hold whole.
std::vector<WrittenElement> elementsOf(std::span<const WrittenPiece> pieces, ElementType type);

} // namespace tilecheck
