// What can be learnt from the text that iree-compile prints and dumps.
#pragma once

#include "core/result/CheckerEvent.h"
#include "core/support/Sandbox.h"

namespace tilecheck::iree {

/// From what `--version` prints.
std::string versionIn(std::string_view output);

/// The flag that it did not know, without its value; or empty.
std::string unknownFlagIn(std::string_view output);

/// The pipeline, workgroup size and tiles of one configured dispatch, on one line.
std::string configOf(std::string_view dispatch);

/// `list` is what `--list_devices=vulkan` prints. From 3.12 a UUID has a prefix. Earlier releases
/// take it bare, even that of lavapipe, which they do not list.
std::string vulkanDeviceUri(std::string_view list, std::string_view uuid);

/// Whether iree-compile failed for want of a file, which only a flag can have named.
bool cannotOpenFile(const ProgramEnd &end);

/// For a compilation that failed.
CheckerEvent failureOf(const ProgramEnd &end);

/// For an iree-run-module that failed, if that is no fault of IREE's.
std::optional<CheckerEvent> excuseForRun(const ProgramEnd &end);

/// The size of subgroup that a dispatch asks for, or else that of its target, which it takes for
/// granted.
uint32_t subgroupSizeOf(std::string_view dispatch);

} // namespace tilecheck::iree
