// Calls that gpusim refuses. They are here so that a program which has them on a path that it does
// not take still links.
#include "cudart/session.h"

#define REFUSE(name, feature)                                                                      \
    void name(void) {                                                                              \
        session_refuse("%s is not supported yet, as gpusim lacks %s", #name, feature);             \
    }

#define TEXTURES "textures, surfaces and CUDA arrays"
REFUSE(cudaCreateChannelDesc, TEXTURES)
REFUSE(cudaMallocArray, TEXTURES)
REFUSE(cudaMalloc3DArray, TEXTURES)
REFUSE(cudaMallocMipmappedArray, TEXTURES)
REFUSE(cudaFreeArray, TEXTURES)
REFUSE(cudaMemcpyToArray, TEXTURES)
REFUSE(cudaMemcpyFromArray, TEXTURES)
REFUSE(cudaMemcpy2DToArray, TEXTURES)
REFUSE(cudaMemcpy2DFromArray, TEXTURES)
REFUSE(cudaCreateTextureObject, TEXTURES)
REFUSE(cudaDestroyTextureObject, TEXTURES)
REFUSE(cudaCreateSurfaceObject, TEXTURES)
REFUSE(cudaDestroySurfaceObject, TEXTURES)
REFUSE(cudaBindTexture, TEXTURES)
REFUSE(cudaBindTexture2D, TEXTURES)
REFUSE(cudaBindTextureToArray, TEXTURES)
REFUSE(cudaUnbindTexture, TEXTURES)
REFUSE(__cudaRegisterTexture, TEXTURES)
REFUSE(__cudaRegisterSurface, TEXTURES)

#define GRAPHS "graphs"
REFUSE(cudaStreamBeginCapture, GRAPHS)
REFUSE(cudaStreamEndCapture, GRAPHS)
REFUSE(cudaGraphCreate, GRAPHS)
REFUSE(cudaGraphClone, GRAPHS)
REFUSE(cudaGraphDestroy, GRAPHS)
REFUSE(cudaGraphGetNodes, GRAPHS)
REFUSE(cudaGraphAddKernelNode, GRAPHS)
REFUSE(cudaGraphAddMemcpyNode, GRAPHS)
REFUSE(cudaGraphAddMemsetNode, GRAPHS)
REFUSE(cudaGraphAddHostNode, GRAPHS)
REFUSE(cudaGraphInstantiate, GRAPHS)
REFUSE(cudaGraphInstantiateWithFlags, GRAPHS)
REFUSE(cudaGraphLaunch, GRAPHS)
REFUSE(cudaGraphExecUpdate, GRAPHS)
REFUSE(cudaGraphExecDestroy, GRAPHS)

#define GRAPHICS "OpenGL and other graphics"
REFUSE(cudaGLSetGLDevice, GRAPHICS)
REFUSE(cudaGraphicsGLRegisterBuffer, GRAPHICS)
REFUSE(cudaGraphicsGLRegisterImage, GRAPHICS)
REFUSE(cudaGraphicsMapResources, GRAPHICS)
REFUSE(cudaGraphicsUnmapResources, GRAPHICS)
REFUSE(cudaGraphicsResourceGetMappedPointer, GRAPHICS)
REFUSE(cudaGraphicsUnregisterResource, GRAPHICS)

#define SHARING "sharing between processes"
REFUSE(cudaIpcGetMemHandle, SHARING)
REFUSE(cudaIpcOpenMemHandle, SHARING)
REFUSE(cudaIpcCloseMemHandle, SHARING)
REFUSE(cudaIpcGetEventHandle, SHARING)
REFUSE(cudaIpcOpenEventHandle, SHARING)

#define POOLS "memory pools"
REFUSE(cudaDeviceGetDefaultMemPool, POOLS)
REFUSE(cudaDeviceGetMemPool, POOLS)
REFUSE(cudaMemPoolCreate, POOLS)
REFUSE(cudaMemPoolDestroy, POOLS)
REFUSE(cudaMemPoolSetAttribute, POOLS)
REFUSE(cudaMemPoolGetAttribute, POOLS)
REFUSE(cudaMallocFromPoolAsync, POOLS)

#define DRIVER "the driver API"
REFUSE(cuInit, DRIVER)
REFUSE(cuDeviceGet, DRIVER)
REFUSE(cuDeviceGetCount, DRIVER)
REFUSE(cuDeviceGetAttribute, DRIVER)
REFUSE(cuDeviceGetName, DRIVER)
REFUSE(cuGetErrorName, DRIVER)
REFUSE(cuGetErrorString, DRIVER)
REFUSE(cudaGetDriverEntryPoint, DRIVER)
REFUSE(cudaGetDriverEntryPointByVersion, DRIVER)

REFUSE(cudaGetDeviceProperties_v2, "the structures of CUDA 12; compile every file with 'gpusim cc'")
