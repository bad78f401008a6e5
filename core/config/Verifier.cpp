#include "core/config/Verifier.h"

#include "core/config/LoopNest.h"
#include "core/config/VectorizeRules.h"

#include <fmt/format.h>

#include <algorithm>

namespace tilecheck {
namespace {

using MaybeViolation = std::optional<ConfigViolation>;

template <typename... Args>
ConfigViolation badConfig(fmt::format_string<Args...> message, Args &&...args) {
  return {Verdict::BadConfig, fmt::format(message, std::forward<Args>(args)...)};
}

/// Each check may assume that the earlier checks passed.
class Verifier {
public:
  Verifier(const Problem &problem, const Target &target, const Config &config)
      : problem(problem), architecture(*target.architecture), config(config) {}

  MaybeViolation run() {
    if (MaybeViolation violation = checkLoopNest())
      return violation;
    nest = loopNestOf(problem, config);
    for (auto check :
         {&Verifier::checkLists, &Verifier::checkLevels, &Verifier::checkThreads,
          &Verifier::checkIntrinsic, &Verifier::checkTileVolume, &Verifier::checkDistribution,
          &Verifier::checkPadding, &Verifier::checkPromotion})
      if (MaybeViolation violation = (this->*check)())
        return violation;
    return std::nullopt;
  }

private:
  MaybeViolation checkLoopNest() const {
    std::vector<std::vector<int>> members;
    for (const std::vector<int> &merged : config.loopNest)
      for (int loop : merged)
        members.push_back({loop});
    std::ranges::sort(members);
    if (members != unmergedLoops(problem) ||
        std::ranges::count(config.loopNest, std::vector<int>{}))
      return badConfig("the loop nest must hold each of the problem's {} loops once",
                       problem.loopCount());
    if (!isImplicitGemm(problem, config.path) && config.loopNest != members)
      return badConfig("only an implicit GEMM merges or reorders loops");
    for (const std::vector<int> &merged : config.loopNest)
      for (int loop : merged)
        if (merged.size() > 1 && (!problem.isReduction(loop) || problem.loops[loop].dynamic ||
                                  !problem.lhs.uses(loop) || !problem.rhs.uses(loop)))
          return badConfig("loop '{}' is merged, but is not a static reduction of both inputs",
                           problem.loops[loop].name);
    return std::nullopt;
  }

  static MaybeViolation checkList(std::string_view name, const TileSizes &list, size_t length) {
    if (list.size() != length)
      return badConfig("{} has {} entries, not {}", name, list.size(), length);
    for (int64_t entry : list)
      if (entry < 0 || entry > maxTileElements)
        return badConfig("{} has the entry {}, outside 0 to {}", name, entry, maxTileElements);
    return std::nullopt;
  }

  MaybeViolation checkLists() const {
    if ((config.intrinsic != nullptr) != usesIntrinsic(config.path))
      return badConfig("path {} {} an intrinsic", toString(config.path),
                       config.intrinsic ? "cannot use" : "needs");
    const size_t loops = nest.size();
    for (const MaybeViolation &violation :
         {checkList("workgroup", config.workgroup, loops),
          checkList("subgroup", config.subgroup, config.intrinsic ? loops : 0),
          checkList("thread", config.thread, config.intrinsic ? 0 : loops),
          checkList("reduction", config.reduction, loops),
          config.padding ? checkList("padding", *config.padding, loops) : std::nullopt,
          config.paddingConv ? checkList("padding_conv", *config.paddingConv, problem.loops.size())
                             : std::nullopt})
      if (violation)
        return violation;
    return std::nullopt;
  }

  MaybeViolation checkLevels() const {
    const TileSizes &inner = config.intrinsic ? config.subgroup : config.thread;
    for (size_t loop = 0; loop < nest.size(); ++loop) {
      const bool reduction = nest[loop].isReduction();
      if ((config.reduction[loop] > 0) != reduction || (config.workgroup[loop] > 0) == reduction ||
          (reduction && inner[loop] > 0))
        return badConfig("loop {} must be tiled by {} alone", loop,
                         reduction ? "steps" : "workgroups");
      if (nest[loop].role == LoopRole::ScaleBlock &&
          (config.intrinsic ? config.reduction[loop] != 1 : config.reduction[loop] % 2 != 0))
        return badConfig(
            "a step must take a scaled block whole with an intrinsic, and in pairs without");
    }
    return std::nullopt;
  }

  int64_t threads() const { return elementCount(config.workgroupSize); }

  MaybeViolation checkThreads() const {
    if (config.subgroupSize != architecture.subgroupSize)
      return badConfig("the subgroup size is {}, but {} has {}", config.subgroupSize,
                       architecture.name, architecture.subgroupSize);
    if (std::ranges::min(config.workgroupSize) < 1)
      return badConfig("the workgroup size {} is empty", fmt::join(config.workgroupSize, ","));
    if (std::ranges::max(config.workgroupSize) > architecture.maxWorkgroupThreads ||
        threads() > architecture.maxWorkgroupThreads)
      return ConfigViolation{Verdict::Resource,
                             fmt::format("a workgroup of {} threads is past the limit of {}",
                                         fmt::join(config.workgroupSize, "x"),
                                         architecture.maxWorkgroupThreads)};
    return std::nullopt;
  }

  MaybeViolation checkIntrinsic() const {
    const Intrinsic *intrinsic = config.intrinsic;
    if (!intrinsic)
      return std::nullopt;
    if (!std::ranges::count(architecture.intrinsics, intrinsic->name, &Intrinsic::name))
      return badConfig("{} has no {}", architecture.name, intrinsic->name);
    if (problem.lhs.type != intrinsic->input || problem.rhs.type != intrinsic->input ||
        problem.accumulator != intrinsic->accumulator ||
        problem.scales.has_value() != intrinsic->scaled)
      return badConfig("{} does not compute {} * {} into {}", intrinsic->name,
                       toString(problem.lhs.type), toString(problem.rhs.type),
                       toString(problem.accumulator));
    for (LoopRole role : {LoopRole::M, LoopRole::N, LoopRole::K})
      if (loopsWithRole(nest, role).empty())
        return badConfig("an intrinsic needs an M, an N and a K loop");
    if (intrinsic->blocks > 1 && loopsWithRole(nest, LoopRole::Batch).empty())
      return badConfig("a block intrinsic needs a batch loop");
    for (LoopRole role : {LoopRole::Broadcast, LoopRole::LoneReduction})
      if (const std::vector<int> loops = loopsWithRole(nest, role); !loops.empty())
        return badConfig("loop {} has no place in an intrinsic", loops.front());
    return std::nullopt;
  }

  /// The elements of `loop` in one intrinsic.
  int64_t unit(int loop) const { return intrinsicSizesOf(nest, config.intrinsic)[loop]; }

  int64_t tile(int loop) const {
    return nest[loop].isReduction() ? config.reduction[loop] * unit(loop) : config.workgroup[loop];
  }

  /// Returns the number of elements in a tile, over the loops for which `counts` is true.
  template <typename Predicate>
  double volume(Predicate counts) const {
    double elements = 1;
    for (int loop = 0; loop < std::ssize(nest); ++loop)
      elements *= counts(loop) ? static_cast<double>(tile(loop)) : 1;
    return elements;
  }

  MaybeViolation checkTileVolume() const {
    const double multiplyAdds = volume([](int) { return true; });
    if (multiplyAdds <= maxTileElements)
      return std::nullopt;
    return ConfigViolation{Verdict::Resource,
                           fmt::format("one step has {:.0f} multiply-adds, past the limit of {}",
                                       multiplyAdds, maxTileElements)};
  }

  MaybeViolation checkDistribution() const {
    int64_t subgroups = 1;
    for (int loop = 0; loop < std::ssize(nest); ++loop) {
      if (nest[loop].isReduction())
        continue;
      // An entry of 0 gives the whole tile to each subgroup or thread.
      const int64_t entry = (config.intrinsic ? config.subgroup : config.thread)[loop];
      const int64_t share = std::max<int64_t>(entry, 1) * unit(loop);
      if (tile(loop) % share != 0)
        return badConfig("the workgroup tile {} of loop {} is not a multiple of each {}'s {}",
                         tile(loop), loop, config.intrinsic ? "subgroup" : "thread", share);
      subgroups *= entry > 0 ? tile(loop) / share : 1;
    }
    if (config.intrinsic && subgroups * config.subgroupSize != threads())
      return badConfig("the tiles need {} subgroups of {}, but the workgroup has {} threads",
                       subgroups, config.subgroupSize, threads());
    return std::nullopt;
  }

  MaybeViolation checkPadding() const {
    const bool direct = config.path == Path::DirectConv;
    if (config.paddingConv && !direct && (!isImplicitGemm(problem, config.path) || !config.padding))
      return badConfig("padding_conv is for direct-conv, and for implicit GEMMs with padding");
    if (config.padding && (direct || !config.intrinsic))
      return badConfig("padding is for mma, igemm and spirv-coopmat");
    const std::optional<TileSizes> &padding = direct ? config.paddingConv : config.padding;
    const bool needsWholeTiles = config.intrinsic || config.path == Path::SpirvVectorize;
    for (int loop = 0; needsWholeTiles && loop < std::ssize(nest); ++loop) {
      const int64_t multiple = padding ? (*padding)[loop] : 0;
      if (multiple != 0 && multiple != tile(loop))
        return badConfig("loop {} is padded to {}, but its tile is {}", loop, multiple, tile(loop));
      if (multiple == 0 && tile(loop) > 1 &&
          (nest[loop].dynamic || nest[loop].size % tile(loop) != 0))
        return badConfig("the tile {} does not divide loop {}, and there is no padding", tile(loop),
                         loop);
    }
    return std::nullopt;
  }

  /// Returns the size of `operand`'s shared tile. The tile spans every reduction loop, except that
  /// a tile of scales does not span the scale-block loop.
  double sharedBytes(const Operand &operand, bool isScale) const {
    auto spans = [&](int loop) {
      return nest[loop].isReduction() ? !isScale || nest[loop].role != LoopRole::ScaleBlock
                                      : operand.uses(config.loopNest[loop].front());
    };
    const double elements = volume(spans);
    // Find the row length, for bank padding. With an intrinsic, rows run along the tile's last K or
    // scale-block loop. Without one they may run along any loop, so assume the worst case.
    int64_t row = maxTileElements;
    for (int loop = 0; loop < std::ssize(nest); ++loop)
      if (spans(loop) && (!config.intrinsic || nest[loop].role == LoopRole::K ||
                          nest[loop].role == LoopRole::ScaleBlock))
        row = config.intrinsic ? tile(loop)
                               : std::min(row, std::max<int64_t>(tile(loop), minPaddedRow));
    return elements * formatOf(operand.type).bits / 8 +
           (row < minPaddedRow ? 0
                               : elements / static_cast<double>(row) *
                                     static_cast<double>(config.tuning.bankPadding));
  }

  MaybeViolation checkPromotion() const {
    double bytes = 0;
    if (config.path == Path::SpirvCoopmat) {
      if (config.promote.size() != 2)
        return badConfig(
            "cooperative matrices are loaded from shared memory, so both inputs must be promoted");
      bytes = volume([&](int loop) { return !nest[loop].isReduction(); }) *
              formatOf(problem.accumulator).bits / 8;
    }
    for (int input : config.promote) {
      if ((input != 0 && input != 1) || std::ranges::count(config.promote, input) > 1)
        return badConfig("promote lists each of 0 and 1 at most once, not {}",
                         fmt::join(config.promote, ","));
      if (!config.intrinsic && !isContraction(problem))
        return badConfig("{} promotes only true contractions, never convolutions",
                         toString(config.path));
      bytes += sharedBytes(input == 0 ? problem.lhs : problem.rhs, /*isScale=*/false);
      if (problem.scales)
        bytes +=
            sharedBytes(input == 0 ? problem.scales->lhs : problem.scales->rhs, /*isScale=*/true);
    }
    if (bytes <= static_cast<double>(architecture.sharedMemoryBytes))
      return std::nullopt;
    return ConfigViolation{
        Verdict::Resource,
        fmt::format("the tiles need {:.0f} bytes of shared memory, past the limit of {}", bytes,
                    architecture.sharedMemoryBytes)};
  }

  const Problem &problem;
  const Architecture &architecture;
  const Config &config;
  LoopNest nest;
};

/// Checks what `expandTileSizes` needs in order to expand the short lists of `spirv-vectorize`.
MaybeViolation checkShortLists(const Problem &problem, const Config &config) {
  const auto match = matchVectorized(problem);
  if (const auto *decline = std::get_if<Decline>(&match))
    return badConfig("spirv-vectorize does not apply: {}", decline->reason);
  const size_t entries = std::get<VectorizedShape>(match).loops.size();
  if (config.workgroup.size() != entries || config.thread.size() != entries ||
      !config.reduction.empty())
    return badConfig(
        "spirv-vectorize needs {} entries in workgroup and in thread, and no reduction", entries);
  return std::nullopt;
}

} // namespace

std::optional<ConfigViolation> verifyConfig(const Problem &problem, const Target &target,
                                            const Config &config) {
  if (backendOf(config.path) != target.backend())
    return badConfig("{} is no path of {}", toString(config.path), target.name);
  for (const TuningChoice &choice : tuningChoices()) {
    const std::string value = choice.get(config.tuning);
    if (!std::ranges::count(choice.values, value))
      return badConfig("{} is {}, not one of {}", choice.name, value,
                       fmt::join(choice.values, ", "));
    if (!supportsTuning(config.path, choice, value))
      return badConfig("{} does not offer {}={}", toString(config.path), choice.name, value);
  }
  if (!splitLoopOf(problem, config.tuning.splitK))
    return badConfig("split_k is {}, which divides no static reduction", config.tuning.splitK);
  const Problem slice = splitKSliceOf(problem, config.tuning.splitK);
  if (config.path == Path::SpirvVectorize)
    if (MaybeViolation violation = checkShortLists(slice, config))
      return violation;
  return Verifier(slice, target, expandTileSizes(slice, config)).run();
}

} // namespace tilecheck
