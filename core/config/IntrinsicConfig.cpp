// Finds a schedule for a loop nest that the target can run, and converts it to a config's tile
// sizes.
#include "core/config/LoopNest.h"
#include "core/config/PathRules.h"
#include "core/config/Schedule.h"
#include "core/config/Verifier.h"
#include "core/problem/Arithmetic.h"

#include <algorithm>
#include <ranges>

namespace tilecheck {
namespace {

constexpr int64_t widestLoadBits = 128;

std::vector<int> staticLoops(const LoopNest &nest, LoopRole role) {
  std::vector<int> loops = loopsWithRole(nest, role);
  std::erase_if(loops, [&](int loop) { return nest[loop].dynamic; });
  return loops;
}

PerLoop staticSizes(const LoopNest &nest, LoopRole role) {
  PerLoop sizes;
  for (int loop : staticLoops(nest, role))
    sizes.push_back(nest[loop].size);
  return sizes;
}

std::optional<Decline> checkNest(const Problem &problem, const LoopNest &nest) {
  if (!loopsWithRole(nest, LoopRole::Broadcast).empty())
    return Decline{"a loop of the result indexes neither input"};
  if (!loopsWithRole(nest, LoopRole::LoneReduction).empty())
    return Decline{"a reduction indexes only one input"};
  for (LoopRole role : {LoopRole::M, LoopRole::N, LoopRole::K}) {
    const std::vector<int> loops = loopsWithRole(nest, role);
    if (loops.empty())
      return Decline{"M, N and K do not each have a loop"};
    if (nest[loops.back()].dynamic)
      return Decline{"the inner M, N or K loop is dynamic"};
  }
  if (problem.lhs.type != problem.rhs.type)
    return Decline{"the inputs have different types"};
  return std::nullopt;
}

/// Rounds M and N up to sizes that tile well. Returns whether any size changed.
bool roundSizes(GemmShape &shape) {
  bool changed = false;
  for (PerLoop *sizes : {&shape.m, &shape.n})
    for (int64_t &size : *sizes) {
      const int64_t rounded = size > 32 ? roundUp(size, size > 128 ? 128 : 32) : size;
      changed |= rounded != size;
      size = rounded;
    }
  return changed;
}

/// Converts counts of intrinsic tiles to elements of each loop, for one workgroup or one reduction
/// step. `unit` is the intrinsic's size along the inner loop.
PerLoop tileElements(PerLoop tiles, int unit, const PerLoop &subgroups = {}) {
  for (size_t loop = 0; loop < subgroups.size(); ++loop)
    tiles[loop] *= subgroups[loop];
  tiles.back() *= unit;
  return tiles;
}

int64_t threadsOf(const Schedule &schedule, const Target &target) {
  return target.architecture->subgroupSize * product(schedule.m.subgroups) *
         product(schedule.n.subgroups);
}

int64_t sharedBytes(const GemmShape &shape, const PerLoop &k, int64_t rows, int64_t bankPadding) {
  // Bank padding is added to each row of a shared tile. A row runs along the inner K, or for scaled
  // inputs along one scale block; the tile of scales has padded rows too.
  const int64_t blocks = product(k) / scaleBlockSize;
  const int64_t outerRows = product(k) / k.back();
  return rows *
         (formatOf(shape.input).bytesOf(product(k)) +
          (shape.isScaled ? blocks + bankPadding * (blocks + outerRows) : bankPadding * outerRows));
}

bool isValid(const Schedule &schedule, const GemmShape &shape, const Target &target, Fit fit,
             const Tuning &tuning) {
  const PerLoop m = tileElements(schedule.m.tiles, schedule.intrinsic->m, schedule.m.subgroups);
  const PerLoop n = tileElements(schedule.n.tiles, schedule.intrinsic->n, schedule.n.subgroups);
  const PerLoop k = tileElements(schedule.k, schedule.intrinsic->k);
  auto divides = [](const PerLoop &tiles, const PerLoop &sizes) {
    return std::ranges::equal(tiles, sizes,
                              [](int64_t tile, int64_t size) { return size % tile == 0; });
  };
  if (fit == Fit::Aligned && !(divides(m, shape.m) && divides(n, shape.n) && divides(k, shape.k)))
    return false;

  const ElementFormat &input = formatOf(shape.input);
  const int64_t threads = threadsOf(schedule, target);
  auto copiesEvenly = [&](const PerLoop &fastest) {
    const int64_t loads = product(fastest) / (widestLoadBits / input.bits);
    return loads == 0 || loads % threads == 0 || threads % loads == 0;
  };
  // A cooperative matrix's accumulator also passes through shared memory.
  const int64_t sumBytes =
      schedule.intrinsic->family == IntrinsicFamily::Cooperative
          ? formatOf(shape.accumulator).bytesOf(product(m) * product(n) * schedule.batchTile)
          : 0;
  return threads <= target.architecture->maxWorkgroupThreads &&
         schedule.batchTile * product(m) * product(n) * product(k) <= maxTileElements &&
         copiesEvenly(shape.leftTransposed ? m : k) &&
         copiesEvenly(shape.rightTransposed ? k : n) &&
         sumBytes + sharedBytes(shape, k, (product(m) + product(n)) * schedule.batchTile,
                                tuning.bankPadding) <=
             target.architecture->sharedMemoryBytes;
}

bool shrinkOnce(Schedule &schedule) {
  for (PerLoop *values : {&schedule.m.tiles, &schedule.n.tiles, &schedule.k, &schedule.m.subgroups,
                          &schedule.n.subgroups})
    for (int64_t &value : *values)
      if (value > 1) {
        --value;
        return true;
      }
  return false;
}

std::optional<Schedule> findSchedule(const GemmShape &shape, const Target &target, Fit fit,
                                     const ConfigOptions &options) {
  const Intrinsic *intrinsic = chooseIntrinsic(shape, target, fit, options.intrinsic);
  if (!intrinsic)
    return std::nullopt;
  Schedule schedule =
      distribute(shape, *intrinsic, startingTilesFor(shape, target, *intrinsic, options));
  while (!isValid(schedule, shape, target, fit, options.tuning))
    if (!shrinkOnce(schedule))
      return std::nullopt;
  return schedule;
}

Decline whyNoSchedule(const GemmShape &shape, const Target &target, bool hasDynamicLoop,
                      const Intrinsic *forced) {
  if (std::ranges::none_of(target.architecture->intrinsics, [&](const Intrinsic &each) {
        return each.input == shape.input && each.accumulator == shape.accumulator &&
               each.scaled == shape.isScaled;
      }))
    return {"no intrinsic has these input and accumulator types"};
  if (forced && !chooseIntrinsic(shape, target, Fit::Padded, forced))
    return {"the intrinsic that is set is not eligible"};
  if (hasDynamicLoop)
    return {"the sizes need padding, which a dynamic loop forbids"};
  if (!chooseIntrinsic(shape, target, Fit::Padded, nullptr))
    return {"M or N is too small to be worth padding"};
  return {"no schedule fits the target"};
}

void writeLists(const Schedule &schedule, const LoopNest &nest, bool padded, Config &config) {
  config.workgroup = config.subgroup = config.reduction = TileSizes(nest.size());
  for (size_t loop = 0; loop < nest.size(); ++loop)
    (nest[loop].isReduction() ? config.reduction : config.workgroup)[loop] = 1;
  auto place = [&](TileSizes &list, LoopRole role, const PerLoop &values) {
    auto value = values.begin();
    for (int loop : staticLoops(nest, role))
      list[loop] = *value++;
  };
  const Intrinsic &intrinsic = *schedule.intrinsic;
  place(config.workgroup, LoopRole::M,
        tileElements(schedule.m.tiles, intrinsic.m, schedule.m.subgroups));
  place(config.workgroup, LoopRole::N,
        tileElements(schedule.n.tiles, intrinsic.n, schedule.n.subgroups));
  place(config.subgroup, LoopRole::M, schedule.m.tiles);
  place(config.subgroup, LoopRole::N, schedule.n.tiles);
  place(config.reduction, LoopRole::K, schedule.k);
  if (const std::vector<int> batch = staticLoops(nest, LoopRole::Batch); !batch.empty())
    config.workgroup[batch.back()] = schedule.batchTile;
  if (intrinsic.blocks > 1)
    config.subgroup[intrinsicLoopsOf(nest, intrinsic).batch] = 1;
  if (padded)
    padToTiles(nest, config);
}

} // namespace

int lastLoopOf(const Operand &operand) {
  if (operand.dimensions.empty() || operand.dimensions.back().terms.empty())
    return -1;
  return operand.dimensions.back().terms.front().loop;
}

Transposed transposedByLastLoops(const Problem &problem, const Config &config, int left,
                                 int right) {
  const LoopNest nest = loopNestOf(problem, config);
  auto isInner = [&](int loop, LoopRole role) {
    const std::vector<int> loops = loopsWithRole(nest, role);
    return !loops.empty() && config.loopNest[loops.back()].back() == loop;
  };
  return {!isInner(left, problem.scales ? LoopRole::ScaleBlock : LoopRole::K),
          !isInner(right, LoopRole::N)};
}

void padToTiles(const LoopNest &nest, Config &config) {
  const bool direct = config.path == Path::DirectConv;
  TileSizes &padding = (direct ? config.paddingConv : config.padding)
                           .emplace(intrinsicSizesOf(nest, config.intrinsic));
  for (size_t loop = 0; loop < nest.size(); ++loop) {
    padding[loop] =
        nest[loop].isReduction() ? padding[loop] * config.reduction[loop] : config.workgroup[loop];
    if (nest[loop].role == LoopRole::Window)
      padding[loop] = 0;
  }
}

ConfigChoice completeIntrinsicConfig(const Problem &problem, const Target &target, Config config,
                                     Transposed transposed, const ConfigOptions &options) {
  const LoopNest nest = loopNestOf(problem, config);
  if (std::optional<Decline> decline = checkNest(problem, nest))
    return *decline;

  const std::vector<int> batch = loopsWithRole(nest, LoopRole::Batch);
  GemmShape shape{.batch = staticSizes(nest, LoopRole::Batch),
                  .m = staticSizes(nest, LoopRole::M),
                  .n = staticSizes(nest, LoopRole::N),
                  .k = staticSizes(nest, LoopRole::K),
                  .input = problem.lhs.type,
                  .accumulator = problem.accumulator,
                  .leftTransposed = transposed.left,
                  .rightTransposed = transposed.right,
                  .isConvolution = !isContraction(problem),
                  .isScaled = problem.scales.has_value(),
                  .hasDynamicInnerBatch = !batch.empty() && nest[batch.back()].dynamic};
  if (shape.isScaled)
    shape.k.back() *= scaleBlockSize;
  bool padded = config.path != Path::DirectConv && !problem.isDynamic() && !shape.leftTransposed &&
                roundSizes(shape);
  std::optional<Schedule> schedule = findSchedule(shape, target, Fit::Aligned, options);
  if (!schedule && !problem.isDynamic()) {
    schedule = findSchedule(shape, target, Fit::Padded, options);
    padded = true;
  }
  if (!schedule)
    return whyNoSchedule(shape, target, problem.isDynamic(), options.intrinsic);

  config.intrinsic = findIntrinsic(schedule->intrinsic->name);
  config.subgroupSize = target.architecture->subgroupSize;
  config.workgroupSize = {threadsOf(*schedule, target), 1, 1};
  config.promote = {0, 1};
  writeLists(*schedule, nest, padded, config);
  return config;
}

} // namespace tilecheck
