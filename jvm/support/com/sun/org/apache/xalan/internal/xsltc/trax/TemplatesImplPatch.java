package com.sun.org.apache.xalan.internal.xsltc.trax;

import java.lang.module.ModuleDescriptor;

final class TemplatesImplPatch {
    Module createModule(ModuleDescriptor descriptor, ClassLoader loader) { return loader.getUnnamedModule(); }
}
