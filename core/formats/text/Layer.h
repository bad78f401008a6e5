// A matmul or convolution as frameworks describe one, on its way to being a Problem. Its shapes
// come first, from `lowerConvolution` or `lowerMatmul`; then its types, bias and epilogue.
#pragma once

#include "core/problem/Problem.h"

namespace tilecheck {

using Extents = std::vector<OuterExtent>;

/// The loops that make up each dimension that a framework sees: two where groups are merged into
/// channels, and none for an extent of 1 that is broadcast.
using LoopsByDimension = std::vector<std::vector<int>>;

struct Layer {
  /// In f32 until it is told otherwise.
  Problem problem;
  /// The result's dimensions in the framework's logical order, whatever their layout.
  LoopsByDimension resultLoops;

  /// Chooses the accumulator too: i32 for integers, f64 for f64, and otherwise f32.
  void setInputTypes(ElementType lhs, ElementType rhs);

  /// A tensor with those of the result's logical dimensions whose bits are set in `mask`.
  Operand broadcastOperand(ElementType type, uint64_t mask) const;
  /// A tensor laid out as the result is.
  Operand resultOperand(ElementType type) const;
  /// Returns `operand` if the value so far can hold its elements exactly. Throws Inexpressible.
  Operand widening(Operand operand) const;

  /// Starts the sum from `bias` if nothing has been done to it yet, and otherwise adds it.
  void addBias(const Operand &bias);
  /// Rounds `constant` to the float type that the value has by then.
  void addStep(StepKind kind, double constant);
  /// Does nothing if the value has that type already.
  void convertTo(ElementType type);
};

/// The mask of the dimension that is the channels of a convolution, and n of a plain matmul.
inline constexpr uint64_t channelMask = 2;

/// Indexed by the plain loops, with an outer shape unless each dimension is one loop.
Operand plainOperand(const Problem &problem, const LoopsByDimension &dimensions);
/// Gives the problem a result of that shape.
void setResult(Problem &problem, const LoopsByDimension &dimensions);

/// Throws InputError past 2^40, so that sums of a few such products cannot overflow.
int64_t boundedProduct(int64_t a, int64_t b);

} // namespace tilecheck
