#include <pxr/base/work/threadLimits.h>
#include <unistd.h>

#include <cstdio>
#include <map>

#include "materialx_format.h"
#include "message.h"

int main() {
  using namespace patina;

  // A studio's plug-ins may print, so the reply has the standard output to itself.
  std::FILE* out = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Json reply;
  try {
    const Json request = Json::from_cbor(stdin);
    WorkSetConcurrencyLimit(request.at("threads"));
    provide_materialx_format();
    const std::map<std::string, Json (*)(const Json&)> tasks{
        {"read", read_scene}, {"camera", read_camera}, {"dependencies", list_dependencies}, {"write", write_stage}};
    reply = tasks.at(request.at("task"))(request);
  } catch (const std::exception& error) {
    reply = {{"error", error.what()}};
  }
  const std::vector<std::uint8_t> bytes = Json::to_cbor(reply);
  return std::fwrite(bytes.data(), 1, bytes.size(), out) == bytes.size() && std::fclose(out) == 0 ? 0 : 1;
}
