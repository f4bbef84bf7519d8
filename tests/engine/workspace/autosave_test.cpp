#include "engine/workspace/autosave.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

WorkspaceFile work_with_payload(double payload) {
  WorkspaceFile work{Workspace(load_robot("pendulum"))};
  work.workspace.setup.payload = payload;
  return work;
}

double payload_in(const AutosaveSlot& slot) {
  return read_workspace(slot.file()).workspace.setup.payload;
}

TEST_CASE("Autosave keeps the last work that it was given, or nothing") {
  const ScratchFolder folder;
  {
    Autosave autosave(folder.path());
    for (const double payload : {1, 2, 3}) autosave.keep(work_with_payload(payload));
  }
  std::vector<AutosaveSlot> slots = AutosaveSlot::claim_abandoned(folder.path());
  REQUIRE(slots.size() == 1);
  CHECK(slots[0].name() == "pendulum");
  CHECK(payload_in(slots[0]) == 3);
  CHECK(AutosaveSlot::claim_abandoned(folder.path()).empty());

  Autosave(folder.path(), std::move(slots[0])).keep(std::nullopt);
  CHECK(is_empty(folder.path()));
}

TEST_CASE("A process's work cannot be claimed until it is killed") {
  const ScratchFolder folder;
  pid_t child = 0;
  {
    const AutosaveSlot slot = AutosaveSlot::create(folder.path(), "arm");
    write_autosave(slot.file(), work_with_payload(2));
    child = fork();  // It shares the lock, and then holds it alone.
    REQUIRE(child >= 0);
    if (child == 0) _exit(pause());
  }
  CHECK(AutosaveSlot::claim_abandoned(folder.path()).empty());
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  CHECK(payload_in(AutosaveSlot::claim_abandoned(folder.path()).at(0)) == 2);
}

}  // namespace
}  // namespace kinescope::test
