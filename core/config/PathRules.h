// The rule behind each path of `chooseConfig`.
#pragma once

#include "core/config/LoopNest.h"
#include "core/config/Paths.h"

namespace tilecheck {

ConfigChoice chooseMmaConfig(const Problem &problem, const Target &target, const ConfigOptions &);
ConfigChoice chooseIgemmConfig(const Problem &problem, const Target &target,
                               const ConfigOptions &options);
ConfigChoice chooseGenericConfig(const Problem &problem, const Target &target,
                                 const ConfigOptions &);

ConfigChoice chooseDirectConvConfig(const Problem &problem, const Target &target,
                                    const ConfigOptions &options);

ConfigChoice chooseCoopmatConfig(const Problem &problem, const Target &target,
                                 const ConfigOptions &options);
ConfigChoice chooseVectorizeConfig(const Problem &problem, const Target &target,
                                   const ConfigOptions &);
ConfigChoice choosePromoteConfig(const Problem &problem, const Target &target,
                                 const ConfigOptions &);
ConfigChoice chooseDistributeConfig(const Problem &problem, const Target &target,
                                    const ConfigOptions &);

/// What `mma` and `igemm` do, for them and for `spirv-coopmat`.
ConfigChoice contractionOnIntrinsics(Path path, const Problem &problem, const Target &target,
                                     const ConfigOptions &options);
ConfigChoice implicitGemmOnIntrinsics(Path path, const Problem &problem, const Target &target,
                                      const ConfigOptions &options);

/// A legal config with the same path, loop nest, intrinsic and tuning, as an autotuner might try.
/// It is `config` itself if many draws give none.
Config retileAtRandom(const Problem &problem, const Target &target, const Config &config,
                      int64_t seed);

/// Whether the left input is not laid out along K, and the right one not along N.
struct Transposed {
  bool left, right;
};

/// From the problem's loop that varies fastest in each input.
Transposed transposedByLastLoops(const Problem &problem, const Config &config, int left, int right);

/// The loop in the last index of a projection, or -1.
int lastLoopOf(const Operand &operand);

/// Sets the list that pads each loop to its tile: `paddingConv` for a direct convolution.
void padToTiles(const LoopNest &nest, Config &config);

/// Fills in the intrinsic and the tiles of a config that has its path, loop nest and input order.
ConfigChoice completeIntrinsicConfig(const Problem &problem, const Target &target, Config config,
                                     Transposed transposed, const ConfigOptions &options);

} // namespace tilecheck
