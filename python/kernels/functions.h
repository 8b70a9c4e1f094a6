/* What the package's functions do. Each opens the call's arrays and fills the result. */
#pragma once

#include "call.h"

bool run_canny(Call *call);
bool run_contours(Call *call); /* its extra is the bytes of the points, and those of the chains */
bool run_rank_filter(Call *call);

/* With `places`, their extra is a list with the map and the rectangle of each picture. */
bool run_pad(Call *call);
bool run_crops(Call *call);
bool run_to_tensor(Call *call);
