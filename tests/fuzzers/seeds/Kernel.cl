// Compiled for several architectures, as the seeds of the code-object fuzzer.
global int factor = 3;

kernel void advance(global int *values, global const int *restrict more) {
  values[__builtin_amdgcn_workitem_id_x()] += factor * more[0];
}
