#pragma once

namespace patina {

/// Lets stages refer to .mtlx files, in an OpenUSD that has no plug-in of its own for them. Call it before any is
/// opened.
void provide_materialx_format();

}  // namespace patina
