// The problem of one descriptor under one choice of options. Both functions throw Inexpressible
// or InputError.
#pragma once

#include "core/formats/benchdnn/Descriptors.h"
#include "core/formats/benchdnn/Settings.h"
#include "core/formats/text/Reading.h"

namespace tilecheck::benchdnn {

Problem convolutionProblem(ConvolutionDescriptor descriptor, const Choice &choice,
                           const ReadOptions &options);
Problem matmulProblem(MatmulLayer matmul, const Choice &choice, const ReadOptions &options);

} // namespace tilecheck::benchdnn
