/* Whether the embedded kernels suit a device, by NVIDIA's rules of compatibility. */
#include "driver.h"

static const int architectures[] = {
    EK_GPU_ARCHS}; /* as 10 * major + minor; the first is also PTX */

bool ek_cuda_can_run(int device)
{
  int version = 0, major = 0, minor = 0, integrated = 0;
  EkDriver driver;
  CUdevice handle;

  if (ek_driver_open(NULL, &driver) != EK_OK || driver.cuDeviceGet(&handle, device) != CUDA_SUCCESS)
    return false;
  driver.cuDriverGetVersion(&version);
  driver.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, handle);
  driver.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, handle);
  driver.cuDeviceGetAttribute(&integrated, CU_DEVICE_ATTRIBUTE_INTEGRATED, handle);

  /* Machine code runs on later cards of its family, though not on Tegra, under any driver of the
   * toolkit's major version. PTX runs on any later card, but needs a driver as new as the toolkit.
   */
  bool has_machine_code = false;
  for (int i = 0; i < EK_COUNT(architectures); i++)
    has_machine_code |=
        architectures[i] / 10 == major &&
        (integrated ? architectures[i] % 10 == minor : architectures[i] % 10 <= minor);
  return has_machine_code ? version / 1000 >= CUDA_VERSION / 1000
                          : 10 * major + minor >= architectures[0] && version >= CUDA_VERSION;
}
