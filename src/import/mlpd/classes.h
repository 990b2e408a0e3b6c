/*
 * The log's images, classes and vtables, which it knows by pointer.
 *
 * A definition can come long after a use, and a pointer is used again once its domain is unloaded.
 * So an unknown pointer gets a blank that its next definition fills, and defining a pointer again
 * starts a new entity. Until a class is complete, a stand-in type takes its values.
 */
#ifndef PROWL_IMPORT_MLPD_CLASSES_H
#define PROWL_IMPORT_MLPD_CLASSES_H

#include "import/mlpd/batch.h"

#define UNKNOWN_CLASS "[unknown class]"

typedef struct Classes Classes;

Classes *classes_new(Builder *builder, const LogHeader *header);

/* Replaces the stand-ins throughout the profile, and frees the table. */
void classes_finish(Classes *classes);

void classes_define_image(Classes *classes, const MlpdRecord *record);
void classes_define_class(Classes *classes, const MlpdRecord *record);
void classes_define_vtable(Classes *classes, const MlpdRecord *record);
void classes_end_domain(Classes *classes, uint64_t domain);

/* `pointer` is how the log tells an object's class: its vtable, or in old logs the class itself. */
TypeId classes_type(Classes *classes, uint64_t pointer);

/* The class's name, even if the type is a stand-in; 0 while it is unknown. */
StringId classes_name(Classes *classes, TypeId type);

/* The image of the class that a method's name starts with; 0 while it is unknown. */
ModuleId classes_module_of(Classes *classes, Slice method);

#endif
