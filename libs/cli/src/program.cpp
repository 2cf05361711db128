#include "patina/cli/program.h"

#include <csignal>
#include <cstdio>

#include "build_records.h"
#include "command_line.h"
#include "console.h"
#include "patina/core/files.h"
#include "patina/core/parallel.h"
#include "signals.h"
#include "watch.h"

namespace patina {
namespace {

struct SharedOptions {
  std::optional<int> threads;
  bool quiet = false;
  bool strict = false;
  std::filesystem::path manifest;
  std::filesystem::path depfile;

  void declare(Parameters& p) {
    p.begin_group("In every program");
    p.add("threads", threads, "how many threads to use, if not all the cores that it may; the result is the same")
        .range(1, 4096);
    p.add("quiet", quiet, "print no notices and no progress; warnings and errors remain").short_flag('q');
    p.add("strict", strict, "a warning is a failure");
    p.add("manifest", manifest, "write this last, as JSON with the outputs and the warnings: a target for Make");
    p.add("depfile", depfile, "write a Make rule that lists every file that was read");
  }
};

Journal::Listener console_listener(Console& console, const SharedOptions& options) {
  Journal::Listener listener;
  listener.warning = [&](const std::string& message) {
    if (options.strict) fail("{} (--strict makes this warning a failure)", message);
    console.print("warning: ", message);
  };
  if (options.quiet) return listener;
  listener.notice = [&](const std::string& message) { console.print("", message); };
  listener.progress = [&](std::string_view task, double share_done) { console.progress(task, share_done); };
  return listener;
}

void reserve_build_records(const SharedOptions& options, Journal& journal) {
  for (const std::filesystem::path& record : {options.manifest, options.depfile}) {
    if (!record.empty()) journal.reserve(record);
  }
  // A name that Make can't take is refused now.
  if (!options.depfile.empty() && !options.manifest.empty()) depfile_text({options.manifest}, journal);
}

void write_build_records(const SharedOptions& options, std::span<const char* const> arguments, Journal& journal) {
  for (const std::filesystem::path& record : {options.manifest, options.depfile}) journal.release(record);
  const std::vector<std::filesystem::path> outputs = journal.outputs();
  const std::string manifest = options.manifest.empty() ? "" : manifest_text(options.manifest, journal);
  if (!options.depfile.empty()) {
    std::vector<std::filesystem::path> targets;
    if (!outputs.empty()) targets.push_back(outputs.back());
    if (!options.manifest.empty()) targets.push_back(options.manifest);
    if (targets.empty()) targets.push_back(options.depfile);
    write_file(options.depfile, depfile_text(targets, journal, arguments), journal);
  }
  if (!options.manifest.empty()) write_file(options.manifest, manifest, journal);
}

}  // namespace

void Program::offer_watch() {
  parameters.add("watch", watches, "keep running, and redo what a saved recipe, material, mask or mesh changes")
      .incidental();
}

int run_program(Program& program, int argc, const char* const* argv, const std::function<void(Journal&)>& job) {
  // Past a limit on file size, a write should fail as on a full disk, so that we clean up and say so.
  std::signal(SIGXFSZ, SIG_IGN);
  Console console(program.name);
  SharedOptions options;
  options.declare(program.parameters);
  try {
    if (parse_command_line(program, argc, argv)) {
      set_thread_count(options.threads.value_or(available_cores()));
      clean_up_on_signals();
      const auto recorded_job = [&](Journal& journal) {
        reserve_build_records(options, journal);
        job(journal);
        write_build_records(options, std::span(argv, argc), journal);
      };
      if (program.watches) watch(recorded_job, console_listener(console, options), console);
      Journal journal(console_listener(console, options));
      recorded_job(journal);
    }
    end_if_signalled();
    if (std::fflush(stdout) != 0) fail("can't write to standard output");
    return 0;
  } catch (const UsageError& error) {
    console.print("error: ", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    console.print("error: ", "out of memory; lower the resolution or the picture's size");
  } catch (const std::exception& error) {
    end_if_signalled();
    console.print("error: ", error.what());
  }
  return 1;
}

}  // namespace patina
