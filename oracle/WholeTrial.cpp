#include "oracle/WholeTrial.h"

#include "oracle/AllowedResults.h"
#include "oracle/Comparison.h"
#include "oracle/HeldInput.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace tilecheck::oracle {
namespace {

constexpr int64_t chunkSize = AllowedChunk::capacity;

class WholeTrial : public Trial {
public:
  WholeTrial(const Problem &problem, TrialKind kind, const Inputs &inputs,
             const DeviceTraits &traits)
      : low(problem.resultType(), problem.resultShape()) {
    Inputs held;
    for (const NamedOperand &input : problem.inputs())
      held.emplace_back(
          HeldInput(problem, input, inputs[held.size()],
                    tensors.emplace_back(input.operand->type, input.operand->shape())));
    forEachAllowedChunk(
        problem, wholeBox(problem), held, traits, hasSmallIntegerData(kind),
        [&](std::span<const int64_t> elements, AllowedChunk &chunk) { store(elements, chunk); });
  }

  const std::vector<Tensor> &inputs() const override { return tensors; }

  Tensor expected(size_t) const override {
    Tensor tensor = low;
    for (int64_t element = 0, size = low.size(); high && element < size; ++element)
      tensor.set(element, std::midpoint(low.get(element), high->get(element)));
    return tensor;
  }

  Judgement judge(size_t, const Tensor &actual) const override {
    Comparison comparison(low.shape());
    const ElementFormat &format = formatOf(low.type());
    AllowedChunk allowed;
    std::array<double, chunkSize> values;
    forEachRange(low.size(), chunkSize, [&](Range some) {
      auto bytesOf = [&](const Tensor &tensor) {
        return tensor.bytes().subspan(format.bytesOf(some.first), format.bytesOf(some.count));
      };
      if (!high &&
          std::memcmp(bytesOf(actual).data(), bytesOf(low).data(), bytesOf(low).size()) == 0) {
        comparison.addRight(some.count);
        return;
      }
      auto decodeChunk = [&](const Tensor &tensor, std::span<double> decoded) {
        decodeAll(format.type, bytesOf(tensor), decoded.first(some.count));
      };
      allowed.size = some.count;
      allowed.isExact = !high;
      decodeChunk(actual, values);
      decodeChunk(low, allowed.low);
      allowed.makeIntervals();
      if (high) {
        decodeChunk(*high, allowed.high);
        std::copy_n(&mayBeNan[some.first], some.count, allowed.mayBeNan.begin());
      }
      comparison.addAll(some.first, values, allowed);
    });
    return comparison.finish();
  }

  Allowed allowedAt(size_t, int64_t element) const override {
    return high ? Allowed{low.get(element), high->get(element), mayBeNan[element] != 0}
                : Allowed::exactly(low.get(element));
  }

  uint64_t bytesHeld() const override {
    uint64_t bytes = (high ? 2 : 1) * low.bytes().size() + mayBeNan.size();
    for (const Tensor &tensor : tensors)
      bytes += tensor.bytes().size();
    return bytes;
  }

private:
  /// Turns the single values that have been stored so far into intervals.
  void makeIntervals() {
    high = low;
    mayBeNan.resize(low.size());
    std::array<double, chunkSize> values;
    forEachRange(low.size(), chunkSize, [&](Range some) {
      const std::span decoded = std::span(values).first(some.count);
      decodeAll(low.type(), low.bytes().subspan(formatOf(low.type()).bytesOf(some.first)), decoded);
      std::ranges::transform(decoded, &mayBeNan[some.first],
                             [](double value) { return std::isnan(value); });
    });
  }

  void store(std::span<const int64_t> elements, AllowedChunk &chunk) {
    if (!chunk.isExact && !high)
      makeIntervals();
    if (high)
      chunk.makeIntervals();
    storeValues(elements, std::span(chunk.low).first(chunk.size), low);
    if (!high)
      return;
    storeValues(elements, std::span(chunk.high).first(chunk.size), *high);
    for (int64_t index = 0; index < chunk.size; ++index)
      mayBeNan[elements[index]] = chunk.mayBeNan[index];
  }

  static void storeValues(std::span<const int64_t> elements, std::span<const double> values,
                          Tensor &tensor) {
    const ElementFormat &format = formatOf(tensor.type());
    int64_t gaps = format.storageBits() % 8;
    for (int64_t index = 0; index < std::ssize(values); ++index)
      gaps |= elements[index] - elements[0] - index;
    if (gaps == 0)
      encodeAll(format.type, values, tensor.bytes().subspan(format.bytesOf(elements[0])));
    else
      for (size_t index = 0; index < values.size(); ++index)
        tensor.set(elements[index], values[index]);
  }

  /// What is allowed for each element of the result, padding included. The epilogue has rounded
  /// both ends of each interval to the result's type, so these tensors lose nothing. In most trials
  /// each element has one right value, and then there is only `low`.
  Tensor low;
  std::optional<Tensor> high;
  std::vector<uint8_t> mayBeNan;
  std::vector<Tensor> tensors;
};

} // namespace

std::unique_ptr<Trial> makeTrial(const Problem &problem, TrialKind kind, const Inputs &inputs,
                                 const DeviceTraits &traits) {
  return std::make_unique<WholeTrial>(problem, kind, inputs, traits);
}

} // namespace tilecheck::oracle
