#include "core/formats/mlir/Constants.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/IR/DialectResourceBlobManager.h>

namespace tilecheck::reader {
namespace {

std::string hexOf(ElementType type, std::span<const double> values) {
  std::string bytes(formatOf(type).bytesOf(std::ssize(values)), '\0');
  encodeAll(type, values, std::as_writable_bytes(std::span(bytes)));
  return llvm::toHex(bytes);
}

} // namespace

bool isConstantTensor(Value tensor) {
  return isa<RankedTensorType>(tensor.getType()) &&
         (tensor.getDefiningOp<arith::ConstantOp>() || constantOf(tensor));
}

std::string elementsOf(Value constant, ElementType type) {
  if (const std::optional<double> everywhere = constantOf(constant))
    return hexOf(type, std::array{*everywhere, *everywhere});
  const Attribute attribute = constant.getDefiningOp<arith::ConstantOp>().getValue();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute)) {
    const AsmResourceBlob *blob = resource.getRawHandle().getBlob();
    const ArrayRef<char> bytes = blob ? blob->getData() : ArrayRef<char>();
    return std::ssize(bytes) == formatOf(type).bytesOf(resource.getType().getNumElements())
               ? llvm::toHex(StringRef(bytes.data(), bytes.size()))
               : "";
  }
  std::vector<double> values;
  if (auto reals = dyn_cast<DenseFPElementsAttr>(attribute))
    for (const APFloat &real : reals)
      values.push_back(real.convertToDouble());
  else if (auto integers = dyn_cast<DenseIntElementsAttr>(attribute))
    for (const APInt &integer : integers)
      values.push_back(integer.signedRoundToDouble());
  return hexOf(type, values);
}

} // namespace tilecheck::reader
