// What AddressSanitizer must be told before any program of ours starts.

/// LLVM's inline allocators poison memory that its uninstrumented library reuses.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }
