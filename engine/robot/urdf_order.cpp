#include "engine/robot/urdf_order.hpp"

#include <map>
#include <ranges>
#include <set>

#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr size_t most_links = 1000;

struct Connections {
  pugi::xml_node link;
  pugi::xml_node parent_joint{};
  std::vector<Connections*> children{};
  bool reached = false;
};

using Links = std::map<std::string_view, Connections>;

void check_names(const XmlFile& urdf, const char* kind) {
  std::set<std::string_view> names;
  for (const pugi::xml_node element : urdf.root().children(kind)) {
    if (*name_of(element) == '\0')
      throw Error("{}: a <{}> has no name.", urdf.where(element), kind);
    if (!names.insert(name_of(element)).second) {
      throw Error("{}: an earlier {} has the same name.", urdf.where(element), kind);
    }
  }
}

Links connect(const XmlFile& urdf) {
  Links links;
  for (const pugi::xml_node link : urdf.root().children("link")) links[name_of(link)] = {link};
  if (links.empty() || links.size() > most_links) {
    throw Error("{}: it has {} links, and a robot has from 1 to {}.", urdf.path().string(),
                links.size(), most_links);
  }
  for (const pugi::xml_node joint : urdf.root().children("joint")) {
    const auto end = [&](const char* role) -> Connections& {
      const std::string_view name = joint.child(role).attribute("link").value();
      if (!links.contains(name)) {
        throw Error("{}: its {} link '{}' is not defined.", urdf.where(joint), role, name);
      }
      return links[name];
    };
    Connections& child = end("child");
    if (child.parent_joint) {
      throw Error("{}: link '{}' is already the child of joint '{}'. A URDF cannot close a loop.",
                  urdf.where(joint), name_of(child.link), name_of(child.parent_joint));
    }
    child.parent_joint = joint;
    end("parent").children.push_back(&child);
  }
  return links;
}

void descend(Connections& from, int parent, std::vector<LinkElements>& order) {
  const int index = std::ssize(order);
  from.reached = true;
  order.push_back({from.link, from.parent_joint, parent});
  for (Connections* child : from.children) descend(*child, index, order);
}

}  // namespace

std::vector<LinkElements> order_links(const XmlFile& urdf) {
  check_names(urdf, "link");
  check_names(urdf, "joint");
  Links links = connect(urdf);

  std::vector<LinkElements> order;
  for (const pugi::xml_node link : urdf.root().children("link")) {
    if (links[name_of(link)].parent_joint) continue;
    if (!order.empty()) {
      throw Error("{}: neither it nor link '{}' has a parent, and a robot has one root. Join them.",
                  urdf.where(link), name_of(order.front().link));
    }
    descend(links[name_of(link)], -1, order);
  }
  for (const Connections& connections : links | std::views::values) {
    if (connections.reached) continue;
    throw Error("{}: its ancestors form a loop that no root leads to.",
                urdf.where(connections.link));
  }
  return order;
}

}  // namespace kinescope
