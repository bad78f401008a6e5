#include "core/formats/mlir/Scalars.h"

#include <mlir/AsmParser/AsmParser.h>

namespace tilecheck {
namespace {

using namespace mlir;

template <typename FloatOp, typename IntegerOp, typename... Flags>
Value binary(OpBuilder &builder, Location loc, Value a, Value b, Flags... flags) {
  if (isa<FloatType>(a.getType()))
    return FloatOp::create(builder, loc, a, b, flags...);
  return IntegerOp::create(builder, loc, a, b);
}

} // namespace

Type toMlirType(Builder &builder, ElementType type) {
  return parseType(std::string(toString(type)), builder.getContext());
}

Value buildConversion(OpBuilder &builder, Location loc, Value value, Type type) {
  // `arith` has no conversion between two floats of one width.
  if (value.getType() != type && isa<FloatType>(value.getType()) &&
      value.getType().getIntOrFloatBitWidth() == type.getIntOrFloatBitWidth())
    value = arith::ExtFOp::create(builder, loc, builder.getF32Type(), value);
  return convertScalarToDtype(builder, loc, value, type, /*isUnsignedCast=*/false);
}

Value buildMultiplyAdd(OpBuilder &builder, Location loc, Value a, Value b, Value sum,
                       arith::FastMathFlags flags) {
  a = buildConversion(builder, loc, a, sum.getType());
  b = buildConversion(builder, loc, b, sum.getType());
  const Value product = binary<arith::MulFOp, arith::MulIOp>(builder, loc, a, b, flags);
  return binary<arith::AddFOp, arith::AddIOp>(builder, loc, sum, product, flags);
}

Value buildStep(OpBuilder &builder, Location loc, const EpilogueStep &step, ValueRange arguments) {
  const Value value = arguments[0];
  const Type type = value.getType();
  if (step.kind == StepKind::Convert)
    return buildConversion(builder, loc, value, toMlirType(builder, step.type));
  const TypedAttr constant =
      isa<FloatType>(type)
          ? TypedAttr(builder.getFloatAttr(type, step.constant))
          : TypedAttr(builder.getIntegerAttr(type, static_cast<int64_t>(step.constant)));
  const Value other = step.operand ? buildConversion(builder, loc, arguments[1], type)
                                   : arith::ConstantOp::create(builder, loc, constant);
  switch (step.kind) {
  case StepKind::Scale:
    return binary<arith::MulFOp, arith::MulIOp>(builder, loc, value, other);
  case StepKind::Bias:
    return binary<arith::AddFOp, arith::AddIOp>(builder, loc, value, other);
  case StepKind::Max:
    return binary<arith::MaximumFOp, arith::MaxSIOp>(builder, loc, value, other);
  case StepKind::Min:
    return binary<arith::MinimumFOp, arith::MinSIOp>(builder, loc, value, other);
  case StepKind::MaxNum:
    return arith::MaxNumFOp::create(builder, loc, value, other);
  case StepKind::MinNum:
    return arith::MinNumFOp::create(builder, loc, value, other);
  case StepKind::Convert:
    break;
  }
  llvm_unreachable("a conversion has no second operand");
}

} // namespace tilecheck
