#include "jit/compiler.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "jit/bytes.h"
#include "storage/cache.h"
#include "support/environment.h"

namespace warplab::jit {
namespace {

// Nothing here is ever destroyed, since the thread may outlive the program's statics.
struct Tools {
  Path compiler;
  Result<Cache> cache = Cache::open();
};

const Tools& tools() {
  static const auto* const found = [] {
    Path compiler = environment_variable("WARPLAB_CODEGEN");
    if (Dl_info own{}; compiler.empty() && dladdr(reinterpret_cast<void*>(&tools), &own) != 0)
      compiler = real_path(own.dli_fname).parent_path() / "warplab-codegen";
    return new Tools{std::move(compiler)};
  }();
  return *found;
}

std::string key_of(const std::string& description) {
  return digest({"kernel", tools().compiler.string(), description});
}

// By way of a child that ends at once, so that the program never finds it among its own.
void start_orphan(int input, int output) {
  std::string path = tools().compiler.string();
  const std::array<char*, 2> arguments{path.data(), nullptr};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  if (environment_variable("WARPLAB_JIT") != "eager")
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // NOLINTBEGIN(clang-analyzer-unix.Vfork,clang-analyzer-security.insecureAPI.vfork)
  const pid_t child = vfork();
  if (child == 0)
    _exit(posix_spawn(nullptr, path.c_str(), &files, nullptr, arguments.data(), &arguments[1]));
  // NOLINTEND(clang-analyzer-unix.Vfork,clang-analyzer-security.insecureAPI.vfork)
  if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  posix_spawn_file_actions_destroy(&files);
}

std::string run_compiler(const std::string& description) {
  std::string product;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return product;
  const int input = memfd_create("kernel", MFD_CLOEXEC);
  if (pwrite(input, description.data(), description.size(), 0) == std::ssize(description))
    start_orphan(input, ends[1]);
  close(input);
  close(ends[1]);
  std::array<char, 4096> piece;
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(read(ends[0], piece.data(), piece.size()))) > 0;)
    product.append(piece.data(), size);
  close(ends[0]);
  return product;
}

struct Queue {
  std::mutex lock;
  std::vector<std::function<void()>> jobs;
  bool is_served = false;

  void serve() {
    for (std::unique_lock held(lock); (is_served = !jobs.empty()); held.lock()) {
      const std::function<void()> job = std::move(jobs.back());
      jobs.pop_back();
      held.unlock();
      job();
    }
  }
};

}  // namespace

std::shared_ptr<const Code> Code::load(std::string bytes) try {
  auto product = from_bytes<Product>(std::move(bytes));
  const std::size_t size = product.image.size();
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  auto* image = static_cast<char*>(pages);
  product.image.copy(image, size);
  __builtin___clear_cache(image, image + size);
  auto code = std::make_shared<const Code>(std::move(product), static_cast<std::byte*>(pages));
  return mprotect(pages, size, PROT_READ | PROT_EXEC) == 0 ? code : nullptr;
} catch (const std::exception&) {
  return nullptr;
}

Code::Code(Product loaded, std::byte* image)
    : product(std::move(loaded)),
      entry(reinterpret_cast<Entry>(image + product.start)),
      image_(image) {}

Code::~Code() { munmap(image_, product.image.size()); }

// An entry starts with the digest of the rest, since a damaged one would be executed.
std::shared_ptr<const Code> find_compiled(const std::string& description) {
  const auto entry = tools().cache ? tools().cache->find(key_of(description)) : std::nullopt;
  if (!entry) return nullptr;
  const std::size_t line = entry->text.find('\n');
  std::string product = entry->text.substr(line + 1);
  return entry->text.substr(0, line) == digest({product}) ? Code::load(std::move(product))
                                                          : nullptr;
}

std::shared_ptr<const Code> compile(const std::string& description, bool keeps) {
  const std::string product = run_compiler(description);
  auto code = Code::load(product);
  if (code && keeps && tools().cache) {
    std::ignore = tools().cache->store(key_of(description), {digest({product}) + '\n' + product},
                                       {.tools = {tools().compiler}});
  }
  return code;
}

void compile_later(std::string description, std::function<void(std::shared_ptr<const Code>)> done) {
  static auto* const queue = new Queue;
  const std::lock_guard held(queue->lock);
  queue->jobs.emplace_back([description = std::move(description), done = std::move(done)] {
    done(compile(description, true));
  });
  if (queue->is_served) return;
  // The program's signals are for its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  try {
    std::thread(&Queue::serve, queue).detach();
    queue->is_served = true;
  } catch (const std::system_error&) {
    queue->jobs.clear();
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace warplab::jit
