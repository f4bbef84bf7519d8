#include <yaml-cpp/emitter.h>
#include <yaml-cpp/stlemitter.h>

#include <ostream>

#include "engine/formats/document.hpp"
#include "engine/formats/joint_trajectory.hpp"
#include "engine/formats/yaml_events.hpp"
#include "engine/io/files.hpp"
#include "engine/io/number_text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

/// Points that start at the margin can be parsed apart, unless an alias may need an earlier one.
size_t whole_points(std::string_view text) {
  const size_t last = text.rfind("\n- positions:");
  return last < text.size() && text.find('&') > last ? last + 1 : 0;
}

YamlListener listener_for(DocumentReader& document) {
  return [&document](YamlEvent event, std::string_view text, size_t /*line*/) {
    if (event == YamlEvent::scalar) return document.scalar(text);
    if (event == YamlEvent::end) return document.end();
    event == YamlEvent::map ? document.begin_map() : document.begin_list();
  };
}

void append_point(std::string& text, const JointTrajectory& message, size_t point) {
  for (const Field field : fields) {
    if (message.width(field) == 0) continue;
    text.append(field == position ? "- " : "  ").append(field_names[field].point) += ": ";
    append_reals(text, message.width(field),
                 [&](size_t joint) { return message.value(field, point, joint); });
    text += '\n';
  }
  const std::int64_t time = message.time_from_start(point);
  text += formatted("  time_from_start: {{sec: {}, nanosec: {}}}\n", time / nanoseconds_in_a_second,
                    time % nanoseconds_in_a_second);
}

}  // namespace

Readings read_as_yaml(const Incoming& in) {
  std::shared_ptr<DocumentReader> whole;
  for_blocks(in.path, 0, 1, whole_points, [&](const TextBlock& block) -> Finish {
    const auto part = std::make_shared<DocumentReader>(in);
    if (block.line == 1) {
      feed_yaml(in.path, block, listener_for(*part));
      return [&whole, part] { whole = part; };
    }
    feed_yaml(in.path, {"points:\n" + block.text, block.line - 1}, listener_for(*part));
    return [&whole, part, line = block.line] { whole->append(*part, line); };
  });
  return whole ? whole->finish() : DocumentReader(in).finish();
}

void write_as_yaml(Outgoing& out) {
  const JointTrajectory message(out);
  if (message.names().empty()) {
    throw Error("{}: a JointTrajectory needs a hinge or a slider. Choose another format.",
                out.path.string());
  }
  YAML::Emitter names;
  names.SetStringFormat(YAML::DoubleQuoted);
  names << YAML::Flow << message.names();
  write_file(out.path, [&](std::ostream& stream) {
    stream << "header:\n  stamp: {sec: 0, nanosec: 0}\n  frame_id: \"\"\njoint_names: "
           << names.c_str() << "\npoints:\n";
    write_rows(stream, message.point_count(),
               [&](std::string& text, size_t point) { append_point(text, message, point); });
  });
}

}  // namespace kinescope::formats
