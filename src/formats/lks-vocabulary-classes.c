/* What the name of a kernel or operator says about its class and its type.
 *
 * SPDX-License-Identifier: MIT
 */

#include "formats/lks-name-rules.h"
#include "formats/lks-vocabulary.h"

/* In lower case. A fused kernel is named after every operator near it, so its prefix comes first.
 * Attention and convolution are next, since their kernels mention gemms too. */
static const LksNameRule kernel_classes[] = {
  { LKS_CLASS_NORMALISATION, "triton_poi*_norm*|triton_per*_norm*|triton_red*_norm*" },
  { LKS_CLASS_ELEMENTWISE, "triton_poi*" },
  { LKS_CLASS_REDUCTION, "triton_per*|triton_red*" },
  { LKS_CLASS_COPY, "*multi_tensor_apply*::copy<*|*multi_tensor_apply*copyfunctor*" },
  { LKS_CLASS_ATTENTION, "*flash*|*fmha*|*attention*|*attn*|*sdpa*|*batchdecode*|*batchprefill*|"
                         "*mla_*|*mlakernel*|*withkvcache*|*mergestate*|bwd_kernel_*|sage_fwd*|"
                         "rpa-*|rpa?-*|*compute_dot_do_o*|*convert_dq_to*" },
  { LKS_CLASS_OPTIMIZER, "*multi_tensor_apply*|*adam*|*fused_sgd*|*fusedsgd*|*lamb_*" },
  { LKS_CLASS_NORMALISATION, "*layer_norm*|*layernorm*|*rms_norm*|*rmsnorm*|*batch_norm*|"
                             "*batchnorm*|*bn_fw*|*bn_bw*|*groupnorm*|*group_norm*|*gammabeta*|"
                             "*rowwisemoments*|*bntraining*|*qknorm*|*l2_norm_f*" },
  { LKS_CLASS_CONVOLUTION, "*conv1d*|*conv2d*|*conv3d*|*convol*|*conv_*|*convtranspose*|"
                           "*miopenconv*|*fprop*|"
                           "*_dgrad*|*dgrad_*|*dgrad2d*|*_wgrad*|*wgrad_*|*wgrad2d*|"
                           "*winograd*|*scudnn*|*_?cudnn*|*884cudnn*|*1688cudnn*|*816cudnn*|"
                           "*igemm*|*im2col*|*nchwtonhwc*|"
                           "*nhwctonchw*|*fft2d_*|*convfwd*|*convbwd*|*nhwcaddpadding*" },
  { LKS_CLASS_REDUCTION, "*xmma_pooling*" },
  { LKS_CLASS_MATMUL,
    "*gemm*|*gemv*|*matmul*|bmm_*|nvjet*|cijk_*|*_cijk_*|*cutlass*|*xmma*|*splitk*|"
    "*matrix_mul*|*matrixmul*|*mul_mat*|*marlin*|*fused_moe*|triton_tem*|*wvsplit*" },
  { LKS_CLASS_COPY,
    "*copy*|*memcpy*|*memset*|*transpose*|*transdata*|*concat*|*_cast*|cast|"
    "*dynamic?update?slice*|*dynamic?slice*|reshape|reshape.*|k_get_rows*|wrapped_convert*" },
  { LKS_CLASS_REDUCTION, "*reduce*|*softmax*|*sort*|*topk*|*scan*|*pool*|"
                         "*nll_loss*|*argmax*|*lpnorm*|*cross_entropy*" },
  { LKS_CLASS_ELEMENTWISE,
    "*elementwise*|*pointwise*|*dropout*|*gelu*|*silu*|*swiglu*|*relu*|"
    "*dequantize*|*act_and_mul*|*rotary*|*rope*|*_add*|*_mul|*_mul_*|*_mul(*|*_mul<*|*_muls*|*_multiply*|"
    "*_sub*|*div*|*fill*|"
    "*zeroslike*|*_neg|*_neg_*|*unary_*op_kernel*|loop_*fusion*|multiply_*fusion*|subtract_*fusion*|"
    "add_*fusion*|broadcast_*fusion*|wrapped_tanh*|wrapped_exp*|wrapped_sqrt*|wrapped_max*|wrapped_broadcast*" },
};

/* In lower case. */
static const LksNameRule operator_classes[] = {
  { LKS_CLASS_ATTENTION, "*attention*|*flashattn*|*flash_attn*|*fusedattn*" },
  { LKS_CLASS_OPTIMIZER, "aten::_fused_adam*|aten::_fused_sgd*|*applyadam*" },
  { LKS_CLASS_CONVOLUTION,
    "*convolution*|*conv1d*|*conv2d*|*conv3d*|*conv_transpose*|conv_general*" },
  { LKS_CLASS_NORMALISATION, "*layer_norm*|*layernorm*|*batch_norm*|*batchnorm*|*group_norm*|"
                             "*rms_norm*|*rmsnorm*|*instance_norm*" },
  { LKS_CLASS_MATMUL,
    "aten::mm|aten::addmm*|aten::bmm|aten::baddbmm|aten::mv|aten::addmv*|"
    "aten::dot|*matmul*|aten::linear|aten::_scaled_mm|aten::_int_mm|*gemm*|"
    "quantized::linear*|aten::_weight_int?pack_mm*|aten::_grouped_mm|aten::_addmm_activation|"
    "*fused_moe*|*ck_moe_stage*|triton_tem*|dot|dot_general" },
  { LKS_CLASS_COPY,
    "aten::copy_|aten::_to_copy|aten::to|aten::clone|aten::contiguous|aten::cat|"
    "aten::stack|aten::_foreach_copy*|cast|slice|stridedslice*|tensormove|transpose" },
  { LKS_CLASS_REDUCTION,
    "aten::sum|aten::mean|aten::max|aten::min|aten::amax|aten::var*|aten::std*|"
    "aten::argm*|*softmax*|aten::sort|aten::topk|aten::cumsum|*_norm|*pool*|"
    "aten::nll_loss*|aten::any|aten::all|reduce*|biasaddgrad|triton_per*|triton_red*" },
  { LKS_CLASS_ELEMENTWISE,
    "aten::add*|aten::sub*|aten::mul|aten::mul_|aten::div*|aten::pow*|"
    "aten::neg*|aten::exp|aten::log|aten::sqrt*|aten::rsqrt*|*gelu*|*silu*|"
    "*relu*|aten::tanh*|aten::sigmoid*|aten::threshold*|aten::clamp*|"
    "aten::where|aten::lerp*|*dropout*|aten::bernoulli*|aten::*fill_|"
    "aten::zero_|aten::sin|aten::cos|aten::erf|aten::_foreach*|aten::mish*|aten::elu*|"
    "aten::hard*|aten::softplus*|aten::abs*|aten::reciprocal*|aten::rsub|triton_poi*|"
    "add|addv2|biasadd|sub|mul|realdiv|exp|log|sin|cos|tanh|sigmoid|sqrt|rsqrt|square|pow|"
    "maximum|minimum|select|selectv2|isfinite|assign???variableop" },
};

/* In lower case. */
static const LksNameRule range_classes[] = {
  { LKS_CLASS_OPTIMIZER,
    "optimizer.step#*|optimizer|optimizer?step|optimizer.step()|optim?step|opt?step" },
};

static const char *const data_types[] = { NULL,   "float8",  "bfloat16", "float16",
                                          "tf32", "float32", "float64",  "int8" };

/* In lower case; the values index the list above. “batchedgemm” is no “dgemm”. */
static const LksNameRule kernel_data_types[] = {
  { 1, "*e4m3*|*e5m2*|*fp8*|*float8*" },
  { 2, "*bf16*|*bfloat16*|nvjet_t*|nvjet_sm??_t*|nvjet_sm???_t*|cijk_*_bbs_*" },
  { 3,
    "*fp16*|*f16*|*float16*|*half*|hgemm*|*_hgemm*|* hgemm*|*h884*|*h1688*|*h16816*|*hmma_fp32_traits*|"
    "nvjet_h*|nvjet_sm??_h*|nvjet_sm???_h*|cijk_*_hhs_*" },
  { 4, "*tf32*|*s1688gemm*" },
  { 5, "sgemm*|*_sgemm*|* sgemm*|*scudnn*|*f32f32*|fmha_*_f32_*|*<float*|cijk_*_s_b*|cijk_*_sb_*" },
  { 6, "dgemm*|*_dgemm*|* dgemm*|*<double*" },
  { 7, "*int8*|*i8i8*|*_i8*" },
};

LksClass
lks_vocabulary_classify_kernel (const char *name)
{
  return lks_name_rules_apply_in_lower_case (LKS_RULES (kernel_classes), name);
}

gboolean
lks_vocabulary_is_xla_program (const char *call)
{
  return g_str_has_prefix (call, "PjitFunction(") || g_str_has_prefix (call, "jit_");
}

LksClass
lks_vocabulary_classify_operator (const char *name)
{
  /* JAX names a whole program after the user's function, which may be a "conv2d_net". */
  if (lks_vocabulary_is_xla_program (name))
    return LKS_CLASS_OTHER;
  return lks_name_rules_apply_in_lower_case (LKS_RULES (operator_classes), name);
}

/* Most names of a program's own ranges say little: "attention" holds its projections too. */
LksClass
lks_vocabulary_classify_range (const char *name)
{
  return lks_name_rules_apply_in_lower_case (LKS_RULES (range_classes), name);
}

/* The type that a kernel's name says it computes in, or NULL. */
const char *
lks_vocabulary_find_data_type (const char *kernel)
{
  /* These say “f16” for bfloat16 too. */
  if (g_str_has_prefix (kernel, "cudnn_generated_"))
    return NULL;
  return data_types[lks_name_rules_apply_in_lower_case (LKS_RULES (kernel_data_types), kernel)];
}

/* A model's main work. */
gboolean
lks_class_is_heavy (LksClass class)
{
  return class == LKS_CLASS_MATMUL || class == LKS_CLASS_CONVOLUTION ||
         class == LKS_CLASS_ATTENTION;
}

/* Of attention's scores, as far as a name can tell: that of a loss takes the logarithm. */
gboolean
lks_vocabulary_is_softmax (const char *kernel)
{
  return lks_name_rules_apply_in_lower_case (
             (const LksNameRule[]){ { -1, "*logsoftmax*|*log_softmax*" }, { 1, "*softmax*" } }, 2,
             kernel) > 0;
}

gboolean
lks_vocabulary_converts_layout (const char *kernel)
{
  return strstr (kernel, "nchwToNhwc") != NULL || strstr (kernel, "nhwcToNchw") != NULL;
}

/* From Hopper on, a library's kernel has one block for each processor, whatever its input. */
gboolean
lks_vocabulary_is_persistent (const char *kernel)
{
  return lks_name_rules_apply (&(LksNameRule){ TRUE, "nvjet*|cudnn_generated_*|sm90_xmma_*" }, 1,
                               kernel, FALSE);
}
