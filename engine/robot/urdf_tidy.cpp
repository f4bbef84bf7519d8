#include "engine/robot/urdf_tidy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using pugi::xml_node;

struct NumericElement {
  std::string_view name;
  std::string_view attributes;
  size_t count;           ///< Numbers in each attribute.
  bool required = false;  ///< Whether the element must have each attribute.
};

constexpr std::array<NumericElement, 14> numeric_elements{{
    {"dynamics", "damping friction", 1},
    {"origin", "xyz rpy", 3},
    {"origin", "quat_xyzw", 4},
    {"axis", "xyz", 3},
    {"mass", "value", 1, true},
    {"inertia", "ixx ixy ixz iyy iyz izz", 1, true},
    {"limit", "lower upper effort velocity acceleration jerk drake:acceleration", 1},
    {"safety_controller", "soft_lower_limit soft_upper_limit k_position k_velocity", 1},
    {"mimic", "multiplier offset", 1},
    {"box", "size", 3, true},
    {"sphere", "radius", 1, true},
    {"cylinder", "radius length", 1, true},
    {"capsule", "radius length", 1, true},
    {"mesh", "scale", 3},
}};

void set(xml_node element, const char* attribute, const std::string& value) {
  element.remove_attribute(attribute);
  element.append_attribute(attribute) = value;
}

void set_if_absent(xml_node element, const char* attribute, const char* value) {
  if (element && !element.attribute(attribute)) element.append_attribute(attribute) = value;
}

void set_numbers(xml_node element, const char* attribute, const std::vector<double>& values) {
  set(element, attribute, join(values, [](double value) { return formatted("{}", value); }, " "));
}

void remove_all(xml_node parent, const char* name) {
  while (parent.remove_child(name)) {
  }
}

class Tidier {
 public:
  explicit Tidier(XmlFile& urdf) : urdf_(urdf) {}

  DroppedVisuals tidy() {
    const xml_node robot = urdf_.root();
    set(robot, "version", "1.1");  // Adds capsules and quaternions.
    set_if_absent(robot, "name", urdf_.path().stem().c_str());

    // Drake has a world link without being told.
    if (robot.select_node("self::*[joint/parent/@link = 'world'][not(link/@name = 'world')]"))
      set(urdf_.root().prepend_child("link"), "name", "world");

    for (const xml_node material : robot.children("material")) remember(material);
    const bool has_visuals = robot.find_child([](xml_node link) { return link.child("visual"); });
    for (const xml_node link : robot.children("link")) tidy_link(link, has_visuals);
    for (const xml_node joint : robot.children("joint")) tidy_joint(joint);
    remove_all(robot, "material");
    return std::move(dropped_);
  }

 private:
  void tidy_attribute(xml_node element, const std::string& attribute, const NumericElement& kind) {
    std::vector<double> values = urdf_.numbers(element, attribute.c_str());
    if (values.empty() && !kind.required) {
      element.remove_attribute(attribute);
      return;
    }
    if (kind.name == "mesh" && values.size() == 1) values.resize(3, values[0]);
    if (values.size() != kind.count) {
      throw Error("{}: <{}> needs {} {} in '{}', and has {}.", urdf_.where(element), kind.name,
                  kind.count, kind.count == 1 ? "number" : "numbers", attribute, values.size());
    }
    for (double& value : values) {
      if (std::isinf(value) && kind.name != "limit" && kind.name != "safety_controller") {
        throw Error("{}: '{}' of <{}> must be finite.", urdf_.where(element), attribute, kind.name);
      }
      value = std::clamp(value, -1e300, 1e300);  // urdfdom does not read "inf".
    }
    set_numbers(element, attribute.c_str(), values);
  }

  void tidy_numbers(xml_node element) {
    for (const NumericElement& kind : numeric_elements) {
      if (kind.name != element.name()) continue;
      for (const auto name : split(kind.attributes))
        tidy_attribute(element, std::string(name), kind);
    }
  }

  void tidy_children(xml_node parent) {
    for (const xml_node child : parent) tidy_numbers(child);
  }

  /// A material's first definition serves every visual that only names it.
  void remember(xml_node material) {
    const xml_node colour = material.child("color");
    std::vector<double> rgba = urdf_.numbers(colour, "rgba");
    if (rgba.size() == 3) rgba.push_back(1);
    if (rgba.size() != 4) {
      material.remove_child(colour);
    } else {
      // Some makers write channels from 0 to 255.
      const double full = std::max({rgba[0], rgba[1], rgba[2]}) > 2 ? 255 : 1;
      for (size_t k = 0; k < 4; ++k) rgba[k] = std::clamp(rgba[k] / (k < 3 ? full : 1), 0.0, 1.0);
      set_numbers(colour, "rgba", rgba);
    }
    if (!material.child("color") && material.child("texture")) {
      material.append_child("color").append_attribute("rgba") = "1 1 1 1";
    }
    if (material.child("color")) materials_.emplace(name_of(material), material);
  }

  /// urdfdom shares materials by name, so each visual gets a whole one under a name of its own.
  void tidy_material(xml_node visual) {
    xml_node material = visual.child("material");
    const std::string name = name_of(material);
    remember(material);
    if (!material.child("color")) {
      visual.remove_child(material);
      if (name.empty() || !materials_.contains(name)) return;
      material = visual.append_copy(materials_[name]);
    }
    set(material, "name", std::to_string(material_count_++));
  }

  bool tidy_visual(xml_node visual) {
    const xml_node shape = visual.child("geometry").find_child([](xml_node node) {
      return node.type() == pugi::node_element;
    });
    if (shape.name() == std::string_view("drake:capsule")) xml_node(shape).set_name("capsule");
    const auto known = split("box sphere cylinder capsule mesh");
    if (std::ranges::count(known, shape.name()) == 0 ||
        (shape.name() == known.back() && !shape.attribute("filename"))) {
      dropped_[visual.parent()].push_back(
          formatted("{}: {} is not a shape that can be drawn.", urdf_.where(visual),
                    shape ? formatted("<{}>", shape.name()) : "no geometry"));
      return false;
    }
    tidy_children(visual);
    tidy_numbers(shape);
    tidy_material(visual);
    return true;
  }

  void tidy_link(xml_node link, bool robot_has_visuals) {
    for (xml_node child : link) {
      if (!robot_has_visuals && child.name() == std::string_view("collision"))
        child.set_name("visual");
    }
    remove_all(link, "collision");
    for (xml_node visual = link.child("visual"); visual;) {
      const xml_node current = std::exchange(visual, visual.next_sibling("visual"));
      try {
        if (tidy_visual(current)) continue;
      } catch (const Error&) {
        if (robot_has_visuals) throw;  // A collision shape's fault is its outline's problem.
      }
      link.remove_child(current);
    }

    const xml_node inertial = link.child("inertial");
    if (!inertial.child("mass") && !inertial.child("inertia")) {
      link.remove_child(inertial);
      return;
    }
    for (const char* part : {"mass", "inertia"}) {
      if (!inertial.child(part))
        throw Error("{}: <inertial> has no <{}>.", urdf_.where(inertial), part);
    }
    for (const char* product : {"ixy", "ixz", "iyz"})
      set_if_absent(inertial.child("inertia"), product, "0");
    tidy_children(inertial);
  }

  void tidy_joint(xml_node joint) {
    const std::string type(trim(joint.attribute("type").value()));
    const bool is_spherical = type == "spherical" || type == "ball";
    if (!is_spherical &&
        std::ranges::count(split("fixed revolute continuous prismatic planar floating"), type) ==
            0) {
      throw Error(
          "{}: '{}' is not a joint type. Use fixed, revolute, continuous, prismatic, planar, "
          "spherical or floating.",
          urdf_.where(joint), type);
    }
    // urdfdom has no spherical joint, so the reader looks for this mark.
    set(joint, "type", is_spherical ? "floating" : type);
    set(joint, "spherical", is_spherical ? "true" : "false");

    remove_all(joint, "calibration");
    if (type == "fixed") {
      for (const char* unused : {"axis", "limit", "safety_controller", "mimic", "dynamics"})
        remove_all(joint, unused);
    } else if (!joint.child("limit")) {
      joint.append_child("limit");
    }
    tidy_children(joint);
    for (const char* bound : {"effort", "velocity"})
      set_if_absent(joint.child("limit"), bound, "0");
    set_if_absent(joint.child("dynamics"), "damping", "0");
    set_if_absent(joint.child("safety_controller"), "k_velocity", "0");
    set_if_absent(joint.child("safety_controller"), "soft_lower_limit", "-1e300");
    set_if_absent(joint.child("safety_controller"), "soft_upper_limit", "1e300");
    if (!joint.child("axis").attribute("xyz")) joint.remove_child("axis");
  }

  XmlFile& urdf_;
  DroppedVisuals dropped_;
  std::map<std::string, xml_node> materials_;
  int material_count_ = 0;
};

}  // namespace

DroppedVisuals tidy_urdf(XmlFile& urdf) { return Tidier(urdf).tidy(); }

}  // namespace kinescope
