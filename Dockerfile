# docker build --target gpu -t plonkd:gpu .
# docker build --target cpu -t plonkd:cpu .

ARG NODE_IMAGE=node:24-trixie
# Its glibc and libstdc++ must be no newer than the Node.js image's, which loads what it compiles.
# CUDA 12 runs on drivers from 525, where 13 needs 580, and 12.8 is the first to compile for Blackwell.
ARG CUDA_IMAGE=nvidia/cuda:12.8.1-devel-ubuntu24.04

FROM ${NODE_IMAGE}-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
# An optional peer of one package, which never loads it.
RUN rm -rf node_modules/typescript node_modules/.bin

FROM ${NODE_IMAGE}-slim AS javascript
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY src src
COPY scripts/bundle-server.js scripts/
RUN node node_modules/typescript/bin/tsc --noCheck && node scripts/bundle-server.js

# The full Node.js image has g++.
FROM ${NODE_IMAGE} AS cpu-library
WORKDIR /app
COPY --from=javascript /app/package.json ./
COPY --from=javascript /app/dist dist
COPY cuda cuda
RUN node dist/gpu/build-cli.js cpu

FROM ${CUDA_IMAGE} AS cuda-library
WORKDIR /app
COPY --from=javascript /usr/local/bin/node /usr/local/bin/node
COPY --from=javascript /app/package.json ./
COPY --from=javascript /app/dist dist
COPY cuda cuda
# Empty builds every supported card; 90 builds for H100 and H200 alone, in less time.
ARG PLONKD_CUDA_ARCH=
RUN node dist/gpu/build-cli.js cuda

FROM ${NODE_IMAGE}-slim AS cpu
WORKDIR /app
RUN install -d -o node -g node /data
COPY package.json openapi.yaml LICENSE ./
COPY --from=dependencies /app/node_modules node_modules
COPY --from=javascript /app/dist dist
COPY --from=cpu-library /app/build/libplonkd-cpu.so build/
ENV NODE_ENV=production
ENV PLONKD_HOST=0.0.0.0
ENV PLONKD_BACKEND=cpu
# Below the mount point, so that the server owns its folder whoever owns the volume.
ENV PLONKD_DATA_DIR=/data/plonkd
# On the volume, so that Ignition's points are fetched once.
ENV PLONKD_SRS_DIR=/data/srs
# The `node` user, by number, so that Kubernetes can tell that it isn't root.
USER 1000:1000
EXPOSE 8080
CMD ["node", "dist/start.cjs"]

# The CUDA runtime is linked into the library. The container runtime brings the host's driver.
FROM cpu AS gpu
COPY --from=cuda-library /app/build/libplonkd-cuda.so build/
ENV PLONKD_BACKEND=cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
# Where GKE and Cloud Run mount the driver.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
# Cards newer than the compiled targets keep their translated kernels here.
ENV CUDA_CACHE_PATH=/data/cuda-cache
