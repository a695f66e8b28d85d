find_package(Threads REQUIRED)
warplab_test(exec warplab_exec warplab_jit Threads::Threads)
