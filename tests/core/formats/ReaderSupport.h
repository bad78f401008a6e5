// What the tests of the MIOpen, benchdnn and ONNX readers share. None of it uses their lowering.
#pragma once

#include "core/formats/text/Reading.h"
#include "oracle/AllowedResults.h"
#include "tests/support/Problems.h"

namespace tilecheck {

using Texts = std::vector<std::string>;

Texts problemsOf(const Reading &reading);
/// The text of its one problem; otherwise all that it holds, for the failure to show.
std::string onlyProblem(const Reading &reading);
/// Each as "PLACE: cause", with " xCOUNT" if there are several.
Texts skipsOf(const Reading &reading);

/// For each element of the result, given each input's elements.
std::vector<oracle::Allowed> allowedFor(const Problem &problem,
                                        const std::vector<oracle::Values> &inputs);

struct AxisCase {
  int64_t image, taps, stride, dilation, pad;

  int64_t positions() const { return (image + 2 * pad - dilation * (taps - 1) - 1) / stride + 1; }
  bool operator==(const AxisCase &) const = default;
};

/// A convolution with as much padding after as before.
struct ConvolutionCase {
  int64_t batch, groups, channelsPerGroup, featuresPerGroup;
  std::vector<AxisCase> axes;

  /// Only inside a RapidCheck property.
  static ConvolutionCase draw(int64_t rank);
  /// From a problem in any of the three directions.
  static ConvolutionCase of(const Problem &problem);

  int64_t channels() const { return groups * channelsPerGroup; }
  int64_t features() const { return groups * featuresPerGroup; }
  bool operator==(const ConvolutionCase &) const = default;
};

/// In [least, most], whatever RapidCheck's size is. Only inside a property.
int64_t drawBetween(int64_t least, int64_t most);

} // namespace tilecheck
