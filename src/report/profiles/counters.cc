#include "report/profiles/counters.h"

#include <algorithm>

namespace warplab::report {
namespace {

using enum Counter;

constexpr auto kMetricNames = std::to_array<std::string_view>({
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum",
    "memory_l2_theoretical_sectors_global",
    "memory_l2_theoretical_sectors_global_ideal",
    "warplab__useful_global_bytes.sum",
    "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_atom.sum",
    "memory_l1_wavefronts_shared",
    "memory_l1_wavefronts_shared_ideal",
    "smsp__sass_thread_inst_executed_op_fadd_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_fmul_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_dadd_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_dmul_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_dfma_pred_on.sum",
    "warplab__half_operations.sum",
    "warplab__tensor_operations.sum",
    "warplab__barrier_arrivals.sum",
    "smsp__inst_executed_op_shared_ld.sum",
    "smsp__inst_executed_op_shared_st.sum",
    "smsp__inst_executed_op_shared_atom.sum",
    "warplab__spill_load_sectors.sum",
    "warplab__spill_store_sectors.sum",
    "smsp__inst_executed.sum",
    "smsp__thread_inst_executed.sum",
    "smsp__thread_inst_executed_pred_on.sum",
    "smsp__sass_branch_targets_threads_divergent.sum",
    "warplab__math_library_instructions.sum",
    "l1tex__t_sectors.sum",
    "l1tex__t_sectors_lookup_hit.sum",
    "lts__t_sectors_srcunit_tex_op_read.sum",
    "lts__t_sectors_srcunit_tex_op_write.sum",
    "dram__bytes_read.sum",
    "dram__bytes_write.sum",
});
static_assert(kMetricNames.size() == kCounters);

}  // namespace

std::string_view metric_name(Counter counter) { return kMetricNames[static_cast<u8>(counter)]; }

void Counters::add(const Counters& other) {
  for (std::size_t index = 0; index < kCounters; ++index) values_[index] += other.values_[index];
}

double Counters::global_requests() const {
  return (*this)[LoadRequests] + (*this)[StoreRequests] + (*this)[AtomRequests] +
         (*this)[RedRequests];
}

double Counters::bank_conflicts() const {
  return (*this)[SharedLoadConflicts] + (*this)[SharedStoreConflicts] +
         (*this)[SharedAtomConflicts];
}

double Counters::local_sectors() const {
  return (*this)[LocalLoadSectors] + (*this)[LocalStoreSectors] - spill_sectors();
}

double Counters::spill_sectors() const {
  return (*this)[SpillLoadSectors] + (*this)[SpillStoreSectors];
}

double Counters::dram_bytes() const { return (*this)[DramReadBytes] + (*this)[DramWriteBytes]; }

double Counters::float_operations() const {
  return (*this)[FloatAdds] + (*this)[FloatMultiplies] + 2 * (*this)[FloatFmas];
}

double Counters::double_operations() const {
  return (*this)[DoubleAdds] + (*this)[DoubleMultiplies] + 2 * (*this)[DoubleFmas];
}

double Counters::operations() const {
  return float_operations() + double_operations() + (*this)[HalfOperations] +
         (*this)[TensorOperations];
}

double Counters::working_lanes() const {
  return ratio((*this)[WorkingThreadInstructions], (*this)[Instructions]);
}

double Counters::sector_excess() const {
  return std::max(1.0, ratio((*this)[GlobalSectors], (*this)[IdealGlobalSectors]));
}

double Counters::wavefront_excess() const {
  return std::max(1.0, ratio((*this)[SharedWavefronts], (*this)[IdealSharedWavefronts]));
}

}  // namespace warplab::report
