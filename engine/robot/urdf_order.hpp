#pragma once

#include <vector>

#include "engine/io/xml.hpp"

namespace kinescope {

struct LinkElements {
  pugi::xml_node link;
  pugi::xml_node joint;  ///< Empty for the root.
  int parent = -1;
};

/// A URDF's links depth-first, siblings in file order. Throws Error unless they form one tree.
std::vector<LinkElements> order_links(const XmlFile& urdf);

}  // namespace kinescope
