// Paths that give a problem the same code on one target. Only the first counts, and the others are
// declined, whether or not they were run before that was known.
#pragma once

#include "core/result/ResultRecord.h"

#include <map>

namespace tilecheck {

class Duplicates {
public:
  /// Tells the request what is known so far.
  void prepare(Request &request) const;
  /// Takes each result, in the order asked.
  void settle(ResultRecord &record);

private:
  std::pair<std::string, std::string> problemAndTarget;
  std::string source;
  std::map<std::string, std::string> pathsByCode;

  bool isCurrent(const Request &request) const;
};

} // namespace tilecheck
