// Has the compiler put parts of the standard library into the program.
#include <thread>
#include <vector>

// Named like one of Rust's own crates.
namespace core {
struct Engine {
    __attribute__((noinline)) void run();
};

void Engine::run()
{
    std::vector<int> numbers(100, 1);
}
}

void worker()
{
    core::Engine().run();
}

int main()
{
    std::thread(worker).join();
}
