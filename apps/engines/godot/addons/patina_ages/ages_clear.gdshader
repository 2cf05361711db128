shader_type spatial;
render_mode cull_disabled;

#define HAS_OPACITY
#include "ages.gdshaderinc"
