#include "support/shapes.h"

#include <fmt/core.h>

namespace patina::test {
namespace {

Mesh as_one_part(Mesh shape, const std::string& name) {
  shape.parts = {{.object = name}};
  shape.materials.assign(1, {});
  shape.triangle_parts.assign(shape.triangles.size(), 0);
  return shape;
}

/// Repeats exactly after a whole turn, so that seams weld.
V3f heading(float turns) {
  const float angle = 2 * pi * (turns - std::floor(turns));
  return {std::sin(angle), 0, std::cos(angle)};
}

}  // namespace

Mesh sheet(const std::function<V3f(float, float)>& position, int columns, int rows, const std::string& name) {
  Mesh mesh;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const V2f uv(static_cast<float>(column) / columns, static_cast<float>(row) / rows);
      mesh.source_uvs.push_back(uv);
      mesh.positions.push_back(position(uv.x, uv.y));
    }
  }
  mesh.normals.assign(mesh.positions.size(), V3f(0));
  const auto add = [&](const Triangle& triangle) {
    const V3f origin = mesh.positions[triangle[0]];
    const V3f normal = (mesh.positions[triangle[1]] - origin).cross(mesh.positions[triangle[2]] - origin);
    if (normal == V3f(0)) return;
    mesh.triangles.push_back(triangle);
    for (const std::uint32_t vertex : triangle) mesh.normals[vertex] += normal;
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const std::uint32_t low = row * (columns + 1) + column;
      const std::uint32_t high = low + columns + 1;
      add({low, low + 1, high + 1});
      add({low, high + 1, high});
    }
  }
  for (V3f& normal : mesh.normals) normal.normalize();
  return as_one_part(std::move(mesh), name);
}

Mesh quad(const V3f& corner, const V3f& u_side, const V3f& v_side, const std::string& name) {
  return sheet([&](float u, float v) { return corner + u_side * u + v_side * v; }, 1, 1, name);
}

Mesh floor(float side, float height, const std::string& name) {
  return quad({-side / 2, height, side / 2}, {side, 0, 0}, {0, 0, -side}, name);
}

Mesh sphere(const V3f& centre, float radius, int segments, const std::string& name) {
  const auto position = [&](float u, float v) {
    const float ring = v > 0 && v < 1 ? std::sin(pi * v) : 0;
    return centre + (heading(u) * ring + V3f(0, -std::cos(pi * v), 0)) * radius;
  };
  Mesh mesh = sheet(position, segments, segments / 2, name);
  for (std::size_t i = 0; i < mesh.normals.size(); ++i) mesh.normals[i] = (mesh.positions[i] - centre).normalized();
  return mesh;
}

Mesh box(const V3f& low, const V3f& high, const std::string& name) {
  std::vector<Mesh> faces;
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool is_high : {false, true}) {
      const auto position = [&](float u, float v) {
        V3f point = is_high ? high : low;
        const int u_axis = (axis + (is_high ? 1 : 2)) % 3;
        const int v_axis = 3 - axis - u_axis;
        point[u_axis] = (u > 0 ? high : low)[u_axis];
        point[v_axis] = (v > 0 ? high : low)[v_axis];
        return point;
      };
      faces.push_back(sheet(position, 1, 1, name));
    }
  }
  return as_one_part(combined(faces), name);
}

Mesh disc(const V3f& centre, float radius, int segments, const std::string& name) {
  Mesh mesh = sheet([&](float u, float v) { return centre + heading(u) * (radius * (1 - v)); }, segments, 1, name);
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const V3f offset = (mesh.positions[i] - centre) / (2 * radius);
    mesh.source_uvs[i] = {0.5F + offset.x, 0.5F - offset.z};
    mesh.normals[i] = {0, 1, 0};
  }
  return mesh;
}

Mesh cylinder(const V3f& base, float radius, float height, int segments, const std::string& name) {
  Mesh mesh =
      sheet([&](float u, float v) { return base + heading(u) * radius + V3f(0, height * v, 0); }, segments, 1, name);
  for (std::size_t i = 0; i < mesh.normals.size(); ++i) mesh.normals[i] = heading(mesh.source_uvs[i].x);
  return mesh;
}

Mesh wedge(double degrees, float depth, float length, const std::string& name) {
  const V3f right = V3f(std::sin(radians(degrees / 2)), std::cos(radians(degrees / 2)), 0) * depth;
  const V3f left(-right.x, right.y, 0);
  const V3f along(0, 0, length);
  return as_one_part(combined({quad(along / 2, right, -along), quad(-along / 2, left, along)}), name);
}

Mesh combined(const std::vector<Mesh>& shapes) {
  const int cells = static_cast<int>(std::ceil(std::sqrt(shapes.size())));
  Mesh all;
  all.materials.resize(1);
  for (int i = 0; i < static_cast<int>(shapes.size()); ++i) {
    const Mesh& shape = shapes[i];
    const auto first = static_cast<std::uint32_t>(all.positions.size());
    const int row = i / cells;
    const V2f cell(static_cast<float>(i % cells), static_cast<float>(row));
    all.positions.insert(all.positions.end(), shape.positions.begin(), shape.positions.end());
    all.normals.insert(all.normals.end(), shape.normals.begin(), shape.normals.end());
    for (const V2f& uv : shape.source_uvs) {
      all.source_uvs.push_back((cell + V2f(0.0625F) + uv * 0.875F) / static_cast<float>(cells));
    }
    for (const auto& [a, b, c] : shape.triangles) all.triangles.push_back({first + a, first + b, first + c});
    for (const std::uint16_t part : shape.triangle_parts) all.triangle_parts.push_back(all.parts.size() + part);
    all.parts.insert(all.parts.end(), shape.parts.begin(), shape.parts.end());
  }
  return all;
}

Mesh as_occluder(Mesh shape) {
  for (Part& part : shape.parts) part.occluder = true;
  return shape;
}

Mesh transformed(Mesh shape, const Imath::M44f& matrix) {
  for (V3f& position : shape.positions) position *= matrix;
  for (V3f& normal : shape.normals) {
    matrix.multDirMatrix(V3f(normal), normal);
    normal.normalize();
  }
  return shape;
}

std::string to_obj(const Mesh& mesh) {
  std::string text;
  for (const V3f& p : mesh.positions) text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
  for (const V2f& uv : mesh.source_uvs) text += fmt::format("vt {} {}\n", uv.x, uv.y);
  for (const V3f& n : mesh.normals) text += fmt::format("vn {} {} {}\n", n.x, n.y, n.z);
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const std::uint16_t part = mesh.triangle_parts[t];
    if (t == 0 || part != mesh.triangle_parts[t - 1]) text += fmt::format("o {}\n", mesh.parts[part].object);
    text += 'f';
    for (const std::uint32_t vertex : mesh.triangles[t]) {
      const std::string index = std::to_string(vertex + 1);
      text += ' ' + index;
      if (!mesh.source_uvs.empty()) text += '/' + index;
      if (!mesh.normals.empty()) text += (mesh.source_uvs.empty() ? "//" : "/") + index;
    }
    text += '\n';
  }
  return text;
}

}  // namespace patina::test
