find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)
warplab_test(exec warplab_exec warplab_jit rapidcheck Threads::Threads)
