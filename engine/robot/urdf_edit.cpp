#include "engine/robot/urdf_edit.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <cstring>
#include <ostream>
#include <sstream>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/resource_finder.hpp"
#include "engine/robot/srdf.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using pugi::xml_node;
using Attributes = std::vector<std::pair<const char*, std::string>>;

std::string text_in_utf8(std::string text) {
  pugi::xml_document document;
  const unsigned keeping_all =
      (pugi::parse_full | pugi::parse_ws_pcdata) & ~pugi::parse_declaration;
  if (document.load_buffer(text.data(), text.size(), keeping_all).encoding == pugi::encoding_utf8)
    return text;
  std::ostringstream converted;
  document.save(converted, "", pugi::format_raw);
  return converted.str();
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text)
    safe += std::strchr("&<>\"'", letter) != nullptr ? formatted("&#{};", int{letter})
                                                     : std::string(1, letter);
  return safe;
}

std::string attribute_text(const Attributes::value_type& attribute) {
  return formatted(R"( {}="{}")", attribute.first, escaped(attribute.second));
}

std::string element_text(const char* name, const Attributes& attributes) {
  return formatted("<{}{}/>", name, join(attributes, attribute_text, ""));
}

/// Changes an XML file in its text, as printing it again would lose its layout.
class Splicer {
 public:
  explicit Splicer(const std::string& bytes) : text_(text_in_utf8(bytes)), parsed_(text_) {
    // Parsed in place, each name and value starts where it does in the text.
    document_.load_buffer_inplace(parsed_.data(), parsed_.size(), pugi::parse_default,
                                  pugi::encoding_utf8);
  }

  xml_node root() const { return document_.document_element(); }

  void set(xml_node element, const Attributes& attributes) {
    for (const auto& attribute : attributes) {
      if (const pugi::xml_attribute old = element.attribute(attribute.first)) {
        splices_.push_back({place_of(old.value()), end_of(old), escaped(attribute.second)});
      } else {
        insert(end_of_attributes(element), attribute_text(attribute));
      }
    }
  }

  /// In the first child of that name, or in a new one.
  void set_child(xml_node parent, const char* name, const Attributes& attributes) {
    parent.child(name) ? set(parent.child(name), attributes)
                       : add_child(parent, element_text(name, attributes));
  }

  void add_child(xml_node parent, const std::string& child) {
    added_[parent] += line_break(parent) + "  " + child;
  }

  std::string text() {
    for (const auto& [parent, children] : std::exchange(added_, {})) {
      const size_t end = text_.find('>', end_of_attributes(parent));
      if (text_[end - 1] != '/') {
        insert(end + 1, children);
      } else {
        splices_.push_back({end - 1, end + 1,
                            formatted(">{}{}</{}>", children, line_break(parent), parent.name())});
      }
    }
    std::ranges::stable_sort(splices_, {}, &Splice::first);
    std::string edited;
    size_t done = 0;
    for (const auto& [first, end, replacement] : splices_)
      edited.append(text_, done, first - done).append(replacement), done = end;
    return edited.append(text_, done);
  }

 private:
  struct Splice {
    size_t first;
    size_t end;
    std::string text;
  };

  void insert(size_t place, std::string text) {
    splices_.push_back({place, place, std::move(text)});
  }
  size_t place_of(const char* parsed) const { return parsed - parsed_.data(); }

  /// Its closing quote.
  size_t end_of(pugi::xml_attribute attribute) const {
    const size_t first = place_of(attribute.value());
    return text_.find(text_[first - 1], first);
  }

  size_t end_of_attributes(xml_node element) const {
    return element.last_attribute() ? end_of(element.last_attribute()) + 1
                                    : place_of(element.name()) + std::strlen(element.name());
  }

  /// With the element's indent.
  std::string line_break(xml_node element) const {
    const size_t end = place_of(element.name()) - 1;
    const size_t first = text_.find_last_not_of(" \t", end - 1) + 1;
    return (text_.find('\r') < text_.size() ? "\r\n" : "\n") + text_.substr(first, end - first);
  }

  std::string text_;
  std::string parsed_;
  pugi::xml_document document_;
  std::vector<Splice> splices_;
  std::map<xml_node, std::string> added_;
};

/// Rounding far below the largest of its kind is written as zero.
std::string number_text(double value, double largest = 0) {
  return formatted("{:.9g}", std::abs(value) <= 1e-10 * largest ? 0 : value);
}

void set_inertial(Splicer& file, xml_node link, const Inertial& inertial) {
  const auto& [mass, centre, tensor] = inertial;
  const auto entry = [&](int i, int j) { return number_text(tensor[i][j], mass * 1e-3); };
  const Attributes moments{{"ixx", entry(0, 0)}, {"ixy", entry(0, 1)}, {"ixz", entry(0, 2)},
                           {"iyy", entry(1, 1)}, {"iyz", entry(1, 2)}, {"izz", entry(2, 2)}};
  Attributes origin{{"xyz", join(
                                std::array{centre.x, centre.y, centre.z},
                                [](double x) { return number_text(x, 1); }, " ")}};
  const xml_node old = link.child("inertial");
  // The tensor is in the link's axes.
  for (const auto& [name, upright] : {std::pair{"rpy", "0 0 0"}, {"quat_xyzw", "0 0 0 1"}}) {
    const pugi::xml_attribute turn = old.child("origin").attribute(name);
    if (std::strpbrk(turn.value(), "123456789") != nullptr) origin.emplace_back(name, upright);
  }
  const std::array<std::pair<const char*, Attributes>, 3> parts{
      {{"origin", origin}, {"mass", {{"value", number_text(mass)}}}, {"inertia", moments}}};
  std::string whole;
  for (const auto& [name, attributes] : parts) {
    if (old) file.set_child(old, name, attributes);
    whole += element_text(name, attributes);
  }
  if (!old) file.add_child(link, "<inertial>" + whole + "</inertial>");
}

/// Returns how many it has changed.
size_t redirect_files(Splicer& file, const Robot& robot, const fs::path& path) {
  const auto found_by = [](const ResourceFinder& finder, const char* name) {
    try {
      return fs::weakly_canonical(finder.find(name));
    } catch (const Error&) {
      return fs::path();
    }
  };
  const ResourceFinder before(robot.path, robot.source->package_paths);
  const ResourceFinder after(path, robot.source->package_paths);
  const fs::path folder = fs::weakly_canonical(path).parent_path();
  size_t count = 0;
  for (const pugi::xpath_node& user :
       file.root().select_nodes("//mesh[@filename] | //texture[@filename]")) {
    const char* name = user.node().attribute("filename").value();
    const fs::path target = found_by(before, name);
    if (target.empty() || target == found_by(after, name)) continue;
    const bool is_address = std::strstr(name, "://") != nullptr;
    file.set(user.node(), {{"filename", is_address ? "file://" + target.string()
                                                   : target.lexically_relative(folder).string()}});
    ++count;
  }
  return count;
}

}  // namespace

void check_edited_urdf_path(const fs::path& path, const Robot& robot) {
  if (std::error_code absent; fs::equivalent(path, robot.path, absent))
    throw Error("{}: it would replace the robot's own file. Give another name.", path.string());
  check_folder_of(path);
}

std::vector<std::string> write_edited_urdf(const fs::path& path, const Robot& robot,
                                           const Tree& tree) {
  check_edited_urdf_path(path, robot);
  Splicer file(robot.source->urdf);
  const auto element = [&](const char* kind, const std::string& name) {
    if (const xml_node found = file.root().find_child_by_attribute(kind, "name", name.c_str()))
      return found;
    throw Error("{}: it has no {} '{}'.", robot.path.string(), kind, name);
  };
  for (size_t i = 0; i < tree.links.size(); ++i) {
    const Link& link = tree.links[i];
    const Link& own = robot.tree.links[i];
    if (link.inertial != own.inertial)
      set_inertial(file, element("link", link.name), link.inertial);
    Attributes losses;
    if (link.joint.damping != own.joint.damping)
      losses.emplace_back("damping", number_text(link.joint.damping));
    if (link.joint.friction != own.joint.friction)
      losses.emplace_back("friction", number_text(link.joint.friction));
    if (!losses.empty()) file.set_child(element("joint", link.joint.name), "dynamics", losses);
  }

  std::vector<std::string> notes;
  const fs::path whole = fs::absolute(path);
  if (const size_t count = redirect_files(file, robot, whole); count > 0)
    notes.push_back(
        formatted("{} mesh or texture paths are changed, so that they are found from {}.", count,
                  path.string()));
  if (robot.groups.size() + robot.poses.size() > 0 && find_srdf(whole).empty())
    notes.push_back(
        formatted("The robot's SRDF is not beside {}, so give it with --srdf.", path.string()));
  write_file(path, [&](std::ostream& out) { out << file.text(); });
  return notes;
}

}  // namespace kinescope
