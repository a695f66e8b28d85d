constexpr int kThreads = 256;
constexpr int kChoices = 32;

// Blocks have kThreads threads, one for each item. `votes` has a row of n for each voter.
__global__ void most_common(const int* votes, int voters, int* winners, int n) {
  __shared__ unsigned short counts[kChoices][kThreads];  // Each thread has a column to itself.
  const int t = threadIdx.x;
  const int i = blockIdx.x * kThreads + t;
  if (i >= n) return;
  for (int choice = 0; choice < kChoices; ++choice) counts[choice][t] = 0;
  for (int voter = 0; voter < voters; ++voter) ++counts[votes[voter * n + i]][t];

  int winner = 0;
  for (int choice = 1; choice < kChoices; ++choice) {
    if (counts[choice][t] > counts[winner][t]) winner = choice;
  }
  winners[i] = winner;
}
