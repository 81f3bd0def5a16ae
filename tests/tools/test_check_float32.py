import pytest

from check_float32 import kernels_of, problems_in


def kernel(precision, instruction):
    """cuobjdump's text for `void meltemi::step<precision>()`."""
    return f"Function : _ZN7meltemi4stepI{precision[0]}EEvv\n  /*0010*/   {instruction} R2, R2, R4 ;\n"


def test_single_precision_instructions_pass():
    assert not problems_in(kernels_of(kernel("float", "FFMA") + kernel("double", "DFMA")))


@pytest.mark.parametrize("instruction", ["DMUL", "@!P0 DADD", "F2F.F64.F32", "F2F.F32.F64", "MUFU.RCP64H"])
def test_a_double_precision_instruction_fails(instruction):
    (problem,) = problems_in(kernels_of(kernel("float", instruction) + kernel("double", "DFMA")))
    assert "meltemi::step<float>" in problem


def test_a_library_without_kernels_fails():
    assert len(problems_in(kernels_of(""))) == 2
