package cl

// #include "loader.h"
import "C"

import "fmt"

// Error is a failed OpenCL call.
type Error struct {
	Call string
	Code int
}

func (e *Error) Error() string {
	if name, ok := codeNames[e.Code]; ok {
		return fmt.Sprintf("%s failed with CL_%s (%d)%s", e.Call, name, e.Code, shortages[e.Code])
	}
	return fmt.Sprintf("%s failed with the vendor's code %d", e.Call, e.Code)
}

func check(call string, code C.cl_int) error {
	if code == C.CL_SUCCESS {
		return nil
	}
	return &Error{call, int(code)}
}

var shortages = map[int]string{
	C.CL_MEM_OBJECT_ALLOCATION_FAILURE: ": the device is out of memory",
	C.CL_OUT_OF_HOST_MEMORY:            ": the machine is out of memory",
}

var codeNames = map[int]string{
	-1: "DEVICE_NOT_FOUND", -2: "DEVICE_NOT_AVAILABLE", -3: "COMPILER_NOT_AVAILABLE", -4: "MEM_OBJECT_ALLOCATION_FAILURE",
	-5: "OUT_OF_RESOURCES", -6: "OUT_OF_HOST_MEMORY", -7: "PROFILING_INFO_NOT_AVAILABLE", -10: "IMAGE_FORMAT_NOT_SUPPORTED",
	-11: "BUILD_PROGRAM_FAILURE", -12: "MAP_FAILURE", -14: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	-19: "KERNEL_ARG_INFO_NOT_AVAILABLE", -30: "INVALID_VALUE", -32: "INVALID_PLATFORM", -33: "INVALID_DEVICE",
	-34: "INVALID_CONTEXT", -35: "INVALID_QUEUE_PROPERTIES", -36: "INVALID_COMMAND_QUEUE", -38: "INVALID_MEM_OBJECT",
	-39: "INVALID_IMAGE_FORMAT_DESCRIPTOR", -40: "INVALID_IMAGE_SIZE", -41: "INVALID_SAMPLER", -42: "INVALID_BINARY",
	-43: "INVALID_BUILD_OPTIONS", -44: "INVALID_PROGRAM", -45: "INVALID_PROGRAM_EXECUTABLE", -46: "INVALID_KERNEL_NAME",
	-48: "INVALID_KERNEL", -49: "INVALID_ARG_INDEX", -50: "INVALID_ARG_VALUE", -51: "INVALID_ARG_SIZE", -52: "INVALID_KERNEL_ARGS",
	-53: "INVALID_WORK_DIMENSION", -54: "INVALID_WORK_GROUP_SIZE", -55: "INVALID_WORK_ITEM_SIZE", -57: "INVALID_EVENT_WAIT_LIST",
	-58: "INVALID_EVENT", -59: "INVALID_OPERATION", -60: "INVALID_GL_OBJECT", -61: "INVALID_BUFFER_SIZE", -62: "INVALID_MIP_LEVEL",
	-63: "INVALID_GLOBAL_WORK_SIZE", -64: "INVALID_PROPERTY", -65: "INVALID_IMAGE_DESCRIPTOR",
	-1000: "INVALID_GL_SHAREGROUP_REFERENCE_KHR", -1001: "PLATFORM_NOT_FOUND_KHR", -1142: "INVALID_SEMAPHORE_KHR",
}
