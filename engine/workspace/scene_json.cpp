#include "engine/workspace/scene_json.hpp"

#include <nlohmann/json.hpp>
#include <yaml-cpp/binary.h>

#include <cstring>
#include <set>

#include "engine/io/number_text.hpp"
#include "engine/scene/scene_file.hpp"
#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/path_json.hpp"
#include "engine/workspace/placement_json.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr double longest_side = 1e9;
constexpr std::array forms{Form::sphere, Form::capsule, Form::box,  Form::cylinder,
                           Form::plane,  Form::mesh,    Form::cloud};

template <class Triple>
std::string_view bytes_of(const std::vector<Triple>& triples) {
  return {reinterpret_cast<const char*>(triples.data()), triples.size() * sizeof(Triple)};
}

std::string digest_of(const Mesh& mesh) {
  return digest(digest(bytes_of(mesh.vertices())) + digest(bytes_of(mesh.triangles())));
}

template <class Triple>
std::string encoded(const std::vector<Triple>& triples) {
  return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(triples.data()),
                            bytes_of(triples).size());
}

template <class Triple>
std::vector<Triple> decoded(const JsonField& field) {
  const std::string text = field.text();
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(text);
  if (bytes.empty() || bytes.size() % sizeof(Triple) != 0 || bytes.size() * 4 != text.size() * 3)
    field.refuse("it must be base64 of numbers of four bytes, in threes.");
  std::vector<Triple> triples(bytes.size() / sizeof(Triple));
  std::memcpy(triples.data(), bytes.data(), bytes.size());
  return triples;
}

/// With an empty `source`, a mesh goes into the file.
Json solid_json(const Solid& solid, const fs::path& source, const fs::path& folder) {
  const auto& [form, placement, size, radius, length, mesh, scale] = solid;
  Json json{{"form", to_string(form)}};
  add_placement(json, placement);
  if (form == Form::box) json["size"] = list_of(size);
  if (form != Form::box && form != Form::plane && form != Form::mesh) json["radius"] = radius;
  if (form == Form::cylinder || form == Form::capsule) json["length"] = length;
  if (!mesh) return json;
  json["scale"] = scale;
  if (source.empty()) {
    json["vertices"] = encoded(mesh->vertices());
    if (form == Form::mesh) json["triangles"] = encoded(mesh->triangles());
  } else {
    json["file"] = path_json(source, folder);
    json["digest"] = digest_of(*mesh);
  }
  return json;
}

Json object_json(const SceneObject& object, const Tree& tree, const fs::path& folder) {
  const auto& [name, placement, solids, holder, touch_links, colour, source] = object;
  Json json{{"name", name}};
  add_placement(json, placement);
  for (int k = 0; k < 4; ++k) json["colour"].push_back(widened(colour[k]));
  if (holder) json["holder"] = tree.links[*holder].name;
  for (const int link : touch_links) json["touch_links"].push_back(tree.links[link].name);
  // What was read from a file that has since gone is kept all the same.
  std::error_code ignored;
  const bool has_source = solids.size() == 1 && fs::is_regular_file(source, ignored);
  for (const Solid& solid : solids)
    json["solids"].push_back(solid_json(solid, has_source ? source : "", folder));
  return json;
}

class Reader {
 public:
  explicit Reader(WorkspaceReading& reading) : reading_(reading) {}

  Scene read(const JsonField& field) {
    const auto each = [this](auto read_one) {
      return [=, this](const JsonField& list) {
        for (const JsonField& item : list.items()) std::invoke(read_one, this, item);
      };
    };
    field.read({{"objects", each(&Reader::read_object)}, {"pairs", each(&Reader::read_pair)}});
    return std::move(scene_);
  }

 private:
  std::shared_ptr<const Mesh> mesh_from(const JsonField& file, Form form, fs::path& source) {
    source = path_in(file, reading_.folder);
    if (std::error_code ignored; !fs::exists(source, ignored)) {
      file.refuse(
          formatted("there is no file {}. Put it back, or correct the path.", source.string()));
    }
    if (!files_.contains(source))
      files_[source] = file.blame([&] { return read_scene_object(source).solids[0]; });
    if (const Form found = files_[source].form; found != form)
      file.refuse(formatted("it holds a {}, not a {}.", to_string(found), to_string(form)));
    return files_[source].mesh;
  }

  void read_mesh(const JsonField& field, Solid& solid, fs::path& source) {
    if (const std::optional<JsonField> file = field.find("file")) {
      solid.mesh = mesh_from(*file, solid.form, source);
      if (const auto saved = field.find("digest"); saved && saved->text() != digest_of(*solid.mesh))
        reading_.note(source.string() + " has changed since the workspace was saved.");
      return;
    }
    field.require(solid.form == Form::mesh ? "vertices triangles" : "vertices");
    std::vector<glm::vec3> vertices;
    std::vector<glm::uvec3> triangles;
    for (const auto& [name, member] : field.members()) {
      if (name == "vertices") vertices = decoded<glm::vec3>(member);
      if (name == "triangles") triangles = decoded<glm::uvec3>(member);
    }
    solid.mesh = field.blame(
        [&] { return std::make_shared<Mesh>(std::move(vertices), std::move(triangles)); });
  }

  Solid solid_in(const JsonField& field, fs::path& source) {
    if (++solid_count_ > most_scene_solids)
      field.refuse(formatted("a scene has {} shapes at most.", most_scene_solids));
    const Form form = field.at("form").choice(forms);
    Solid solid{form};
    JsonField::Readers readers = placement_readers(solid.placement);
    readers.emplace_back("form", json_readers::skip);
    const auto needs = [&](const char* name, const JsonField::Reader& reader) {
      field.require(name);
      readers.emplace_back(name, reader);
    };
    const auto length = [](double& value, double least = 0) {
      return [&value, least](const JsonField& one) { value = one.number(least, longest_side); };
    };
    if (form == Form::box) {
      needs("size", [&](const JsonField& size) {
        solid.size = size.vector(longest_side);
        for (const JsonField& side : size.items()) side.number(0, longest_side);
      });
    }
    if (form != Form::box && form != Form::plane && form != Form::mesh)
      needs("radius", length(solid.radius));
    if (form == Form::cylinder || form == Form::capsule) needs("length", length(solid.length));
    const bool has_mesh = form == Form::mesh || form == Form::cloud;
    if (has_mesh) {
      readers.emplace_back("scale", length(solid.scale, 1 / longest_side));
      const bool has_file = field.find("file").has_value();
      for (const std::string_view name : split(has_file             ? "file digest"
                                               : form == Form::mesh ? "vertices triangles"
                                                                    : "vertices")) {
        readers.emplace_back(name, json_readers::skip);
      }
    }
    field.read(readers);
    if (has_mesh) read_mesh(field, solid, source);
    return solid;
  }

  void read_name(const JsonField& field, std::string& name) {
    name = field.text();
    if (name.empty() || !names_.insert(name).second)
      field.refuse("it is empty, or an earlier object's. Give another.");
    if (reading_.robot().tree.find_link(name))
      field.refuse(formatted("the robot has a link named '{}' too. Give another.", name));
  }

  void read_object(const JsonField& field) {
    field.require("name solids");
    SceneObject& object = scene_.objects.emplace_back();
    JsonField::Readers readers = placement_readers(object.placement);
    readers.insert(readers.end(),
                   {{"name", [&](const JsonField& name) { read_name(name, object.name); }},
                    {"colour",
                     [&](const JsonField& colour) {
                       const std::vector<JsonField> parts = colour.items();
                       if (parts.size() != 4)
                         colour.refuse("it must be red, green, blue and opacity.");
                       for (int k = 0; k < 4; ++k) object.colour[k] = parts[k].number(0, 1);
                     }},
                    {"solids",
                     [&](const JsonField& solids) {
                       for (const JsonField& solid : solids.items())
                         object.solids.push_back(solid_in(solid, object.source));
                       if (object.solids.empty()) solids.refuse("it is empty. Give a shape.");
                     }},
                    {"holder",
                     [&](const JsonField& holder) {
                       if (holder.is_null()) return;
                       if (std::ranges::count(object.solids, Form::plane, &Solid::form) > 0)
                         holder.refuse("no link can hold a plane. Remove it.");
                       object.holder = reading_.holder_of(holder, object.name);
                     }},
                    {"touch_links", [&](const JsonField& names) {
                       for (const JsonField& name : names.items()) {
                         if (const auto link = reading_.link_of(name))
                           object.touch_links.push_back(*link);
                       }
                     }}});
    field.read(readers);
    if (object.solids.size() > 1) object.source.clear();
  }

  void read_pair(const JsonField& field) {
    const std::vector<JsonField> items = field.items();
    if (items.size() != 3) field.refuse("it must be two names, and whether they may touch.");
    const auto is_here = [&](const JsonField& name) {
      return names_.contains(name.text()) || reading_.link_of(name);
    };
    if (is_here(items[0]) && is_here(items[1]))
      scene_.allowed[name_pair(items[0].text(), items[1].text())] = items[2].flag();
  }

  WorkspaceReading& reading_;
  Scene scene_;
  std::set<std::string> names_;
  std::map<fs::path, Solid> files_;
  size_t solid_count_ = 0;
};

}  // namespace

Json scene_json(const Scene& scene, const Tree& tree, const fs::path& folder) {
  const auto& [objects, allowed] = scene;
  Json json{{"objects", Json::array()}, {"pairs", Json::array()}};
  std::set<std::string> names;
  for (const Link& link : tree.links) names.insert(link.name);
  for (const SceneObject& object : objects) {
    json["objects"].push_back(object_json(object, tree, folder));
    names.insert(object.name);
  }
  for (const auto& [pair, is_allowed] : allowed) {
    if (names.contains(pair.first) && names.contains(pair.second))
      json["pairs"].push_back(Json::array({pair.first, pair.second, is_allowed}));
  }
  return json;
}

Scene scene_in(WorkspaceReading& reading, const JsonField& field) {
  return Reader(reading).read(field);
}

}  // namespace kinescope
