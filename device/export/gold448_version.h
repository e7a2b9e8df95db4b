/* The version of this export. */
#ifndef GOLD448_VERSION_H
#define GOLD448_VERSION_H

#define GOLD448_VERSION "@VERSION@"

/* With a hash of the sources, as in the build's name of firmware that ships with this version. */
#define GOLD448_SOURCE_VERSION "@SOURCE_VERSION@"

#endif
