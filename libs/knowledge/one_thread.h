// Keeping FAISS on the thread that calls it.
#pragma once

// omp.h comes with g++, where Clang's tools do not find it.
extern "C" void omp_set_num_threads(int count);

namespace tripod::knowledge {

// Otherwise each calling thread starts a team for one short loop, and the team then spins.
inline void search_on_this_thread() { omp_set_num_threads(1); }

}  // namespace tripod::knowledge
