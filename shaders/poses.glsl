// A PoseBuffer, for draws whose instances step through its rows.
uniform samplerBuffer poses;
uniform int links;

// Transposed: its columns are the link's matrix's rows.
mat3x4 pose_of(int row, int link) {
  int first = 4 * (row * links + link);
  return mat3x4(texelFetch(poses, first), texelFetch(poses, first + 1), texelFetch(poses, first + 2));
}
