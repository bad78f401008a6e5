#include "oracle/Comparison.h"

#include <fmt/format.h>

#include <cmath>

namespace tilecheck::oracle {
namespace {

std::string describe(const Allowed &allowed) {
  if (std::isnan(allowed.low))
    return "nan";
  return (allowed.low == allowed.high ? fmt::format("{}", allowed.low)
                                      : fmt::format("{} to {}", allowed.low, allowed.high)) +
         (allowed.mayBeNan ? " or nan" : "");
}

} // namespace

void Comparison::addWrong(int64_t element, double value, const Allowed &allowed) {
  ++judgement.wrongElements;
  const bool straySpecial = !std::isfinite(value) && std::isfinite(allowed.low);
  const Verdict verdict = straySpecial ? Verdict::Nan : Verdict::Mismatch;
  // A NaN outranks a mismatch, which outranks a pass.
  if (verdict <= judgement.verdict)
    return;
  judgement.verdict = verdict;
  worst = fmt::format("[{}] is {}, not {}", fmt::join(positionOf(element, shape), ","), value,
                      describe(allowed));
}

Judgement Comparison::finish() {
  if (judgement.wrongElements > 0)
    judgement.message = fmt::format("{} of {} elements are wrong; {}", judgement.wrongElements,
                                    judgement.judgedElements, worst);
  return judgement;
}

} // namespace tilecheck::oracle
