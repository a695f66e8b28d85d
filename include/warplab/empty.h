// Stands where clang needs a file and warplab has nothing to put in it.
