// Labels for NVIDIA's profilers. As on a GPU with no profiler attached, the calls do nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  struct {
    const char* ascii;
  } message;
} nvtxEventAttributes_t;

#pragma GCC system_header

typedef const nvtxEventAttributes_t* __warplab_label;

static inline void nvtxMarkA(const char* text) {}
static inline void nvtxMarkEx(__warplab_label label) {}

static inline int nvtxRangePushA(const char* text) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePushEx(__warplab_label label) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }

static inline nvtxRangeId_t nvtxRangeStartA(const char* text) { return 0; }
static inline nvtxRangeId_t nvtxRangeStartEx(__warplab_label label) { return 0; }
static inline void nvtxRangeEnd(nvtxRangeId_t range) {}

static inline nvtxDomainHandle_t nvtxDomainCreateA(const char* name) { return NULL; }
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static inline int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, __warplab_label label) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  return NVTX_NO_PUSH_POP_TRACKING;
}

static inline void nvtxNameCategoryA(uint32_t category, const char* name) {}
static inline void nvtxNameOsThreadA(uint32_t thread, const char* name) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
