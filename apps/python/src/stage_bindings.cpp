#include "bindings.h"
#include "patina/cli/help.h"
#include "patina/fit/fit.h"
#include "patina/pipeline/age.h"
#include "patina/pipeline/timelapse.h"
#include "patina/pipeline/transfer.h"
#include "patina/report/summary.h"
#include "patina/studio/swatch.h"
#include "patina/studio/wedge.h"

namespace patina {
namespace {

/// A job, its parameters, and how to run it.
struct Stage {
  Parameters parameters;
  std::vector<TypedStep>* steps = nullptr;  ///< null if it takes none
  std::function<Settings(Journal&)> run;    ///< it owns the job
};

struct InspectJob {
  std::filesystem::path input;
  std::optional<std::filesystem::path> surface;

  void declare(Parameters& p) { declare_surface(p, surface); }
};

struct SwatchJob {
  std::string input;
  std::filesystem::path output;
  SwatchOptions swatch;
  RenderOptions render;

  void declare(Parameters& p) {
    swatch.declare(p);
    std::erase_if(p.list(), [](const Parameter& parameter) { return parameter.name == "swatch"; });
    render.declare(p);
  }
};

template <class Job, class Result>
Stage stage_of(const char* input, const char* output, Result (*run)(const Job&, Journal&)) {
  const auto job = std::make_shared<Job>();
  Stage stage;
  stage.parameters.add("input", job->input, input).positional().required();
  if constexpr (requires { job->output; }) stage.parameters.add("output", job->output, output).positional().required();
  job->declare(stage.parameters);
  if constexpr (requires { job->grow; }) stage.steps = &job->grow.growth.steps;
  if constexpr (std::is_same_v<Job, GrowJob> || std::is_same_v<Job, WedgeJob>) stage.steps = &job->growth.steps;
  stage.run = [job, run](Journal& journal) {
    if constexpr (std::is_void_v<Result>) {
      run(*job, journal);
      return Settings{};
    } else {
      return run(*job, journal);
    }
  };
  return stage;
}

Settings run_age(const AgeJob& job, Journal& journal) {
  const AgedFiles files = age(job, journal);
  return {{"surface_map", files.surface_map},
          {"thickness_map", files.thickness_map},
          {"picture", files.picture},
          {"glb", files.glb}};
}

Settings run_fit(const FitJob& job, Journal& journal) {
  const Fitted fitted = fit(job, journal);
  Settings result{{"years", format_value(fitted.years)},
                  {"colours", format_value(fitted.after.colours)},
                  {"pattern", format_value(fitted.after.pattern)},
                  {"picture", fitted.picture}};
  for (const auto& [name, value] : fitted.parameters) result["set." + name] = value;
  return result;
}

Settings run_inspect(const InspectJob& job, Journal& journal) {
  return {{"json", summary_json(inspect_map(job.input, job.surface.value_or(""), journal))}};
}

void run_swatch(const SwatchJob& job, Journal& journal) {
  SwatchOptions swatch = job.swatch;
  swatch.subject = job.input;
  render_swatch(swatch, job.render, job.output, journal);
}

void run_wedge(const WedgeJob& job, Journal& journal) {
  Wedge(job).run(journal);
}

Stage stage_named(const std::string& name) {
  const char* mesh = "a mesh";
  const char* maps = "a thickness map, or a frame pattern";
  if (name == "age") return stage_of(mesh, "a folder, or a .png or .exr picture", run_age);
  if (name == "timelapse") return stage_of(mesh, "a video, a GIF or a pattern of frames", timelapse);
  if (name == "preprocess") return stage_of(mesh, "the surface map, an .exr file", preprocess);
  if (name == "grow") return stage_of("a surface map, or a thickness map to grow further", maps, grow);
  if (name == "transfer") return stage_of(maps, maps, transfer);
  if (name == "render") return stage_of(maps, "a .png or .exr file, or a frame pattern", render);
  if (name == "export") return stage_of(maps, "a file, a frame pattern, or a folder for textures", export_asset);
  if (name == "swatch") return stage_of("a recipe or a material", "a .png or .exr file", run_swatch);
  if (name == "wedge") return stage_of("a surface map or a mesh", "the sheet, a .png file", run_wedge);
  if (name == "fit")
    return stage_of("a surface map, a mesh or a thickness map", "a .toml recipe or an .exr map", run_fit);
  if (name == "inspect") return stage_of("a surface map or a thickness map", "", run_inspect);
  fail("there is no stage named '{}'", name);
}

/// One call of a stage. It runs on one thread while another asks for its news, so no thread of ours enters Python.
class StageCall {
 public:
  using Message = std::pair<bool, std::string>;  ///< whether it is a warning, and its text
  using Share = std::pair<std::string, double>;

  explicit StageCall(const std::string& name) : stage_(stage_named(name)) {}

  /// For each: its name, description and type; whether it is positional, and repeatable.
  std::vector<std::tuple<std::string, std::string, std::string, bool, bool>> declarations() const {
    std::vector<std::tuple<std::string, std::string, std::string, bool, bool>> all;
    for (const Parameter& p : stage_.parameters.list())
      all.emplace_back(p.name, description_of(p), p.hint, p.is_positional, p.is_repeatable);
    return all;
  }

  bool takes_steps() const { return stage_.steps != nullptr; }
  void add_step(const std::string& op, const std::vector<std::pair<std::string, std::string>>& arguments) const {
    if (stage_.steps != nullptr) stage_.steps->push_back({op, arguments});
  }

  /// Two stages of one job may each have a parameter of this name.
  void set(const std::string& name, const std::string& text) {
    try {
      for (Parameter& parameter : stage_.parameters.list()) {
        if (parameter.name == name) parameter.set(text);
      }
    } catch (const Error& error) {
      fail_usage("{}: {}", name, error.what());
    }
  }

  std::map<std::string, pybind11::bytes> run(bool is_strict) {
    is_strict_ = is_strict;
    try {
      stage_.parameters.check_required();
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
    Settings result;
    {
      const pybind11::gil_scoped_release released;
      result = stage_.run(journal_);
    }
    return {result.begin(), result.end()};
  }

  void cancel() { journal_.cancel(); }

  /// A file's name in a message may not be UTF-8.
  std::vector<std::pair<bool, pybind11::bytes>> take_messages() {
    const std::lock_guard lock(mutex_);
    const std::vector<Message> taken = std::exchange(messages_, {});
    return {taken.begin(), taken.end()};
  }

  Share progress() {
    const std::lock_guard lock(mutex_);
    return share_;
  }

 private:
  void tell(bool is_warning, const std::string& text) {
    if (is_warning && is_strict_) fail("{} (strict makes this warning a failure)", text);
    const std::lock_guard lock(mutex_);
    messages_.emplace_back(is_warning, text);
  }

  Stage stage_;
  bool is_strict_ = false;
  std::mutex mutex_;
  std::vector<Message> messages_;
  Share share_;
  Journal journal_{{.notice = [this](const std::string& text) { tell(false, text); },
                    .warning = [this](const std::string& text) { tell(true, text); },
                    .progress =
                        [this](std::string_view task, double share) {
                          const std::lock_guard lock(mutex_);
                          share_ = {std::string(task), share};
                        }}};
};

}  // namespace

void bind_stages(pybind11::module_& module) {
  pybind11::class_<StageCall>(module, "Call")
      .def(pybind11::init<const std::string&>())
      .def("declarations", &StageCall::declarations)
      .def("takes_steps", &StageCall::takes_steps)
      .def("add_step", &StageCall::add_step)
      .def("set", &StageCall::set)
      .def("run", &StageCall::run)
      .def("cancel", &StageCall::cancel)
      .def("take_messages", &StageCall::take_messages)
      .def("progress", &StageCall::progress);
}

}  // namespace patina
