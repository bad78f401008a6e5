#include "devices/emulator/SamplePlan.h"

#include "devices/emulator/memory/InputMemory.h"

#include <algorithm>
#include <unordered_set>

namespace tilecheck::emulator {
namespace {

/// A launch with more wave-instructions than this is not surveyed. It is some seconds' work.
constexpr double maxSurveyedInstructions = 1e8;

/// A survey lists every page of a huge buffer, so its pages are larger than an OutputMemory's.
constexpr uint64_t surveyPageBytes = 1024;
static_assert(surveyPageBytes % OutputMemory::pageBytes == 0);

uint64_t pageKeyOf(size_t buffer, uint64_t page) { return uint64_t{buffer} << 48 | page; }

const KernelInfo &entryOf(const CodeObject &object, const Launch &launch) {
  return *std::ranges::find(object.kernels, launch.entry, &KernelInfo::name);
}

/// A memory of zeros that only notes which workgroups access which pages.
class TracingMemory : public Memory {
public:
  using Pages = std::unordered_map<uint64_t, std::vector<uint64_t>>;

  /// `readers` and `writers` may be null.
  TracingMemory(const Buffer &buffer, size_t index, GlobalHistory &history, Pages *readers,
                Pages *writers)
      : Memory(buffer.name, buffer.bytes), index(index), history(history), readers(readers),
        writers(writers) {}

private:
  void loadInRange(const Access &access, Payload &payload) override {
    for (uint32_t word = 0; word * 4 < access.bytes; ++word)
      forEachLaneIn(access.lanes,
                    [&](uint32_t lane) { payload.words[access.firstWord + word][lane] = 0; });
    note(access, readers);
  }

  void storeInRange(const Access &access, const Payload &) override {
    ++history.stores;
    note(access, writers);
  }

  void note(const Access &access, Pages *pages) const {
    uint64_t previous = ~uint64_t{0};
    forEachLaneIn(pages ? access.lanes : 0, [&](uint32_t lane) {
      for (const uint64_t offset :
           {access.offsets[lane], access.offsets[lane] + access.bytes - 1}) {
        const uint64_t page = offset / surveyPageBytes;
        if (page == std::exchange(previous, page))
          continue;
        std::vector<uint64_t> &workgroups = (*pages)[pageKeyOf(index, page)];
        if (workgroups.empty() || workgroups.back() != access.issuer.workgroup)
          workgroups.push_back(access.issuer.workgroup);
      }
    });
  }

  size_t index;
  GlobalHistory &history;
  Pages *readers, *writers;
};

void addPagesOf(const TracingMemory::Pages &accesses, std::set<uint64_t> &pages) {
  for (const auto &[page, workgroups] : accesses)
    pages.insert(page);
}

} // namespace

SamplePlanner::SamplePlanner(const Kernel &kernel, const CodeObject &object, const Program &program,
                             const EmulatorOptions &options)
    : kernel(kernel), object(object), program(program),
      options{options.maxInstructionsPerWave, /*checked=*/false}, surveys(kernel.launches.size()) {
  if (kernel.launches.size() < 2)
    return;
  std::vector<double> costs;
  for (size_t launch = 0; launch < kernel.launches.size(); ++launch) {
    const LaunchSample first = trace(launch, SampleRequest{.chosen = {0}}).sample;
    costs.push_back(static_cast<double>(first.waveInstructions) *
                    static_cast<double>(first.workgroups));
  }
  // A launch that only moves data may still take more instructions than the product does.
  auto weightOf = [&](size_t launch) {
    const auto [x, y, z] = kernel.launches[launch].workgroupCount;
    const auto [width, height, depth] = kernel.launches[launch].workgroupSize;
    return std::pair(costs[launch] > maxSurveyedInstructions,
                     costs[launch] / x / y / z / (width * height * depth));
  };
  for (size_t launch = 0; launch < costs.size(); ++launch)
    mainLaunch = weightOf(launch) >= weightOf(mainLaunch) ? launch : mainLaunch;
  for (size_t launch = 0; launch < costs.size(); ++launch)
    if (launch != mainLaunch && costs[launch] <= maxSurveyedInstructions)
      if (Trace whole = trace(launch, std::nullopt); whole.isComplete)
        surveys[launch] = std::move(whole);
}

SamplePlanner::Trace SamplePlanner::trace(size_t launch,
                                          const std::optional<SampleRequest> &sample) const {
  Trace result;
  LaunchContext context{program, options};
  context.global.history.checked = false;
  context.global.add(std::make_unique<InputMemory>("the code object", object.image));
  for (const Buffer &buffer : kernel.buffers) {
    const bool isInput = buffer.role == BufferRole::Input;
    std::unique_ptr<Memory> memory;
    if (buffer.role == BufferRole::Constant)
      memory = std::make_unique<InputMemory>(buffer.name, buffer.contents);
    else
      memory = std::make_unique<TracingMemory>(
          buffer, context.bufferBases.size(), context.global.history,
          isInput ? nullptr : &result.readers, isInput ? nullptr : &result.writers);
    context.bufferBases.push_back(context.global.add(std::move(memory)));
  }
  dispatch(context, entryOf(object, kernel.launches[launch]), kernel.launches[launch], sample);
  if (!context.outcome.samples.empty())
    result.sample = context.outcome.samples.front();
  result.isComplete = context.outcome.events.empty();
  return result;
}

SamplePlanner::Trace SamplePlanner::follow(size_t launch, const WorkgroupsByPage &byPage,
                                           const std::set<PageKey> &pages,
                                           SampleRequest &request) const {
  const auto [x, y, z] = kernel.launches[launch].workgroupCount;
  // The first and the last workgroup always run, since they are the likeliest to go out of bounds.
  std::set<uint64_t> chosen{0, uint64_t{x} * y * z - 1};
  for (const PageKey page : pages)
    if (const auto found = byPage.find(page); found != byPage.end())
      chosen.insert(found->second.begin(), found->second.end());
  request.chosen.assign(chosen.begin(), chosen.end());
  // Nothing depends on what the first launch reads, or on what the last one writes.
  return launch == 0 || launch + 1 == surveys.size() ? Trace() : trace(launch, request);
}

std::vector<SampleRequest> SamplePlanner::plan(uint64_t seed, int round) const {
  std::vector requests(kernel.launches.size(), SampleRequest{seed, round});
  if (std::ranges::none_of(surveys, &std::optional<Trace>::has_value))
    return requests;
  const Trace sampled = trace(mainLaunch, requests[mainLaunch]);
  requests[mainLaunch].chosen = sampled.sample.ran;
  std::set<PageKey> written;
  std::set<PageKey> read;
  addPagesOf(sampled.writers, written);
  addPagesOf(sampled.readers, read);
  for (size_t launch = mainLaunch + 1; launch < requests.size(); ++launch)
    if (surveys[launch])
      addPagesOf(follow(launch, surveys[launch]->readers, written, requests[launch]).writers,
                 written);
  for (size_t launch = mainLaunch; launch-- > 0;)
    if (surveys[launch])
      addPagesOf(follow(launch, surveys[launch]->writers, read, requests[launch]).readers, read);
  return requests;
}

bool mayWrite(const KernelInfo &entry, const Launch &launch, size_t buffer) {
  auto argument = launch.arguments.begin();
  for (const ArgumentSlot &slot : entry.arguments) {
    if (slot.isHidden())
      continue;
    const auto *address = std::get_if<BufferArgument>(&*argument++);
    if (address && address->buffer == buffer && !slot.isReadOnly)
      return true;
  }
  return false;
}

OutputMemory::PageFilter SamplePlanner::pagesOfSkipped(size_t launch, size_t buffer,
                                                       const std::vector<uint64_t> &ran) const {
  if (!surveys[launch])
    return [isWritten = mayWrite(entryOf(object, kernel.launches[launch]), kernel.launches[launch],
                                 buffer)](uint64_t) { return isWritten; };
  return [&writers = surveys[launch]->writers, buffer,
          ran = std::unordered_set(ran.begin(), ran.end())](uint64_t offset) {
    const auto found = writers.find(pageKeyOf(buffer, offset / surveyPageBytes));
    return found != writers.end() &&
           !std::ranges::all_of(found->second, [&](uint64_t each) { return ran.contains(each); });
  };
}

} // namespace tilecheck::emulator
