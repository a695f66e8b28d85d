// Runs a case through OpenCL.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "cases.cuh"

inline void check_cl(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw std::runtime_error(call + (" failed: " + std::to_string(status)));
}

// Calls an OpenCL function that returns an object and takes its status last.
#define CL_CREATE(function, ...)                  \
  [&] {                                           \
    cl_int status = CL_SUCCESS;                   \
    auto object = function(__VA_ARGS__, &status); \
    check_cl(status, #function);                  \
    return object;                                \
  }()
#define CL_CALL(function, ...) check_cl(function(__VA_ARGS__), #function)

struct OpenCl {
  OpenCl(const std::string& platform, const std::string& source_path) {
    cl_device_id device = find_device(platform);
    context = CL_CREATE(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
    queue = CL_CREATE(clCreateCommandQueue, context, device, 0);
    std::ifstream file(source_path);
    if (!file) throw std::runtime_error("cannot read " + source_path);
    std::stringstream contents;
    contents << file.rdbuf();
    const std::string options =
        "-I" + std::filesystem::absolute(source_path).parent_path().string();
    const std::string source = contents.str();
    const char* text = source.c_str();
    program = CL_CREATE(clCreateProgramWithSource, context, 1, &text, nullptr);
    CL_CALL(clBuildProgram, program, 1, &device, options.c_str(), nullptr, nullptr);
  }

  static cl_device_id find_device(const std::string& platform) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16; i++) {
      char name[256] = {};
      CL_CALL(clGetPlatformInfo, platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, nullptr);
      if (name != platform) continue;
      cl_device_id device = nullptr;
      CL_CALL(clGetDeviceIDs, platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
      return device;
    }
    throw std::runtime_error(platform + " is not installed");
  }

  cl_context context;
  cl_command_queue queue;
  cl_program program;
};

class OpenClRun {
 public:
  OpenClRun(const OpenCl& peer, const Case& test, std::vector<std::vector<char>>& inputs)
      : queue_(peer.queue),
        case_(test),
        kernel_(CL_CREATE(clCreateKernel, peer.program, test.name)) {
    for (auto& input : inputs) {
      buffers_.push_back(CL_CREATE(clCreateBuffer, peer.context, CL_MEM_COPY_HOST_PTR, input.size(),
                                   input.data()));
    }
    buffers_.push_back(CL_CREATE(clCreateBuffer, peer.context, 0, test.output.bytes(), nullptr));
    cl_uint index = 0;
    for (const cl_mem& buffer : buffers_)
      CL_CALL(clSetKernelArg, kernel_, index++, sizeof buffer, &buffer);
    CL_CALL(clSetKernelArg, kernel_, index, sizeof test.n, &test.n);
  }
  ~OpenClRun() {
    for (cl_mem buffer : buffers_) clReleaseMemObject(buffer);
    clReleaseKernel(kernel_);
  }

  void clear_output() {
    // Oclgrind does not count a fill as initialising.
    const std::vector<char> zeros(case_.output.bytes());
    CL_CALL(clEnqueueWriteBuffer, queue_, buffers_.back(), CL_TRUE, 0, zeros.size(), zeros.data(),
            0, nullptr, nullptr);
  }
  void launch_and_wait() {
    const size_t local[] = {case_.block.x, case_.block.y};
    const size_t global[] = {local[0] * case_.grid.x, local[1] * case_.grid.y};
    CL_CALL(clEnqueueNDRangeKernel, queue_, kernel_, 2, nullptr, global, local, 0, nullptr,
            nullptr);
    CL_CALL(clFinish, queue_);
  }
  std::vector<char> output() {
    std::vector<char> bytes(case_.output.bytes());
    CL_CALL(clEnqueueReadBuffer, queue_, buffers_.back(), CL_TRUE, 0, bytes.size(), bytes.data(), 0,
            nullptr, nullptr);
    return bytes;
  }

 private:
  cl_command_queue queue_;
  const Case& case_;
  cl_kernel kernel_;
  std::vector<cl_mem> buffers_;
};
