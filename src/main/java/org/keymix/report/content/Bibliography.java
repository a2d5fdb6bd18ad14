package org.keymix.report.content;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.keymix.report.document.StyledText;

/** The publications that the methods section can cite. Only cited ones are listed. */
public final class Bibliography {
  /** An in-text citation, and the markup template of its entry in the reference list. */
  public record BibliographyEntry(String citation, String referenceTemplate) {}

  public static final BibliographyEntry MIXTURE =
      new BibliographyEntry(
          "Roeser et al., 2024",
          "Roeser, J., De Maeyer, S., Leijten, M., & Van Waes, L. (2024). Modelling typing"
              + " disfluencies as finite mixture process. *Reading and Writing*, *37*(2), 359–384."
              + " https://doi.org/10.1007/s11145-021-10203-z");
  public static final BibliographyEntry TYPING_IN_TANDEM =
      new BibliographyEntry(
          "Roeser et al., 2025",
          "Roeser, J., Conijn, R., Chukharev, E., Ofstad, G. H., & Torrance, M. (2025). Typing in"
              + " tandem: Language planning in multisentence text production is fundamentally"
              + " parallel. *Journal of Experimental Psychology: General*."
              + " https://doi.org/10.1037/xge0001759");
  public static final BibliographyEntry HMC =
      new BibliographyEntry(
          "Betancourt, 2017",
          "Betancourt, M. (2017). *A conceptual introduction to Hamiltonian Monte Carlo*. arXiv."
              + " https://doi.org/10.48550/arXiv.1701.02434");
  public static final BibliographyEntry RHAT =
      new BibliographyEntry(
          "Vehtari et al., 2021",
          "Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & Bürkner, P.-C. (2021)."
              + " Rank-normalization, folding, and localization: An improved R-hat for assessing"
              + " convergence of MCMC. *Bayesian Analysis*, *16*(2), 667–718."
              + " https://doi.org/10.1214/20-BA1221");
  public static final BibliographyEntry LOO =
      new BibliographyEntry(
          "Vehtari et al., 2017",
          "Vehtari, A., Gelman, A., & Gabry, J. (2017). Practical Bayesian model evaluation using"
              + " leave-one-out cross-validation and WAIC. *Statistics and Computing*, *27*(5),"
              + " 1413–1432. https://doi.org/10.1007/s11222-016-9696-4");
  public static final BibliographyEntry PSIS =
      new BibliographyEntry(
          "Vehtari et al., 2024",
          "Vehtari, A., Simpson, D., Gelman, A., Yao, Y., & Gabry, J. (2024). Pareto smoothed"
              + " importance sampling. *Journal of Machine Learning Research*, *25*(72), 1–58.");
  public static final BibliographyEntry SAVAGE_DICKEY =
      new BibliographyEntry(
          "Wagenmakers et al., 2010",
          "Wagenmakers, E.-J., Lodewyckx, T., Kuriyal, H., & Grasman, R. (2010). Bayesian"
              + " hypothesis testing for psychologists: A tutorial on the Savage–Dickey method."
              + " *Cognitive Psychology*, *60*(3), 158–189."
              + " https://doi.org/10.1016/j.cogpsych.2009.12.001");
  public static final BibliographyEntry EVIDENCE =
      new BibliographyEntry(
          "Lee & Wagenmakers, 2013",
          "Lee, M. D., & Wagenmakers, E.-J. (2013). *Bayesian cognitive modeling: A practical"
              + " course*. Cambridge University Press.");
  public static final BibliographyEntry MTLD =
      new BibliographyEntry(
          "McCarthy & Jarvis, 2010",
          "McCarthy, P. M., & Jarvis, S. (2010). MTLD, vocd-D, and HD-D: A validation study of"
              + " sophisticated approaches to lexical diversity assessment. *Behavior Research"
              + " Methods*, *42*(2), 381–392. https://doi.org/10.3758/BRM.42.2.381");

  private final Set<String> citedTemplates = new TreeSet<>();

  public String addCitation(BibliographyEntry work) {
    citedTemplates.add(work.referenceTemplate());
    return work.citation();
  }

  /** Cites both publications of the mixture models. APA style names their authors once. */
  public String citeMixtureModels() {
    addCitation(TYPING_IN_TANDEM);
    return addCitation(MIXTURE) + ", 2025";
  }

  public List<StyledText> listCitedEntries() {
    return citedTemplates.stream().map(StyledText::of).toList();
  }
}
