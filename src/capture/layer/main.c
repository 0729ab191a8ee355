/* The two entry points that an ICD loader looks for. */
#include <CL/cl_layer.h>
#include <string.h>

#include "base/mem.h"
#include "capture/layer/layer.h"
#include "capture/layer/message.h"
#include "capture/layer/modules.h"

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch next;

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table;
    /* Named twice in OPENCL_LAYERS, it would forward to itself. */
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret || next.clGetPlatformIDs)
        return CL_INVALID_VALUE;
    const size_t entries = MIN(num_entries, sizeof table / sizeof(void *));
    memcpy(&next, target_dispatch, entries * sizeof(void *));
    table = next;
    hook_devices(&table);
    hook_extensions(&table);
    hook_shared_memory(&table);
    hook_binaries(&table);
    hook_modules(&table);
    hook_handles(&table);
    hook_programs(&table);
    hook_launches(&table);
    *num_entries_ret = (cl_uint)entries;
    *layer_dispatch_ret = &table;

    struct message hello = message_begin(CAPTURE_HELLO);
    message_end(&hello);
    return CL_SUCCESS;
}
