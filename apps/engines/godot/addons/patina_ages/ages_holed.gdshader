shader_type spatial;
render_mode cull_disabled;

#define HAS_OPACITY
#define HAS_HOLES
#include "ages.gdshaderinc"
